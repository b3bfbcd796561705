//go:build unix

package app

import (
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
)

func TestAnAgentThatWasStartedCanBeSuspendedAndTakenUpAgain(t *testing.T) {
	u := newLauncher(t)
	u.install("claude", strings.Replace(fakeCLI, "read -r _", `while read -r line; do echo "$line" >>~/typed; done`, 1))
	u.Tmux("list-sessions") // so that the server outlasts its windows
	u.Daemon()
	u.Run("new", "claude", "--dir", ".")
	pane := u.Sees("claude-1:idle").Sessions[0].Pane
	suspended := func(want bool) {
		u.Await("the suspension to change", func(s deck.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].Suspended == want })
	}
	for _, word := range []string{"once", "twice"} {
		u.Tmux("send-keys", "-t", pane, "C-z")
		suspended(true)
		u.Tmux("send-keys", "-t", pane, "if (", "Enter", "agentdeck rename claude-1 "+word, "Enter") // a typo ends nothing
		u.Await("the person's command", func(s deck.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].Name == word })
		u.Tmux("send-keys", "-t", pane, "fg", "Enter", word, "Enter")
		u.Wait("the agent to read again", func() bool { return strings.Contains(u.read("typed"), word) })
		suspended(false)
	}
	u.Tmux("send-keys", "-t", pane, "C-d")
	u.Wait("the window to close", func() bool { return u.Tmux("list-sessions") == "" })
}

func TestWindowsAreNamedByIDAndAutoShowsForTheSessionsLife(t *testing.T) {
	u := newLauncher(t)
	u.Configure("allow_auto = true\n[profiles.bare]\nprovider = 'claude'\ncommand = ['env', '-i', 'HOME=" + u.Home + "', 'PATH=/usr/bin:/bin', '~/bin/claude']")
	daemon := u.Daemon()
	u.Run("new", "claude", "--dir", ".")
	u.Run("new", "bare", "--dir", ".", "--mode", "auto", "--yes")
	u.Run("new", "claude", "--dir", ".")
	u.Wait("the names", func() bool { return u.Tmux("list-windows", "-a", "-F", "#W") == "claude-1\nclaude-2\nclaude-3" })

	daemon.Kill()
	u.Daemon()
	for _, s := range u.Await("all three", func(s deck.Status) bool { return len(s.Sessions) == 3 }).Sessions {
		if want := map[string]session.Mode{"claude-2": session.Auto}[s.ID]; s.Mode != want || s.Title != "shop" {
			t.Errorf("%s has the mode %q and the title %q", s.ID, s.Mode, s.Title)
		}
	}
	u.wants(u.Run("status"), "claude-2: runs in AUTO")
	u.prints(`"mode":"auto"`, "status", "--json")
}
