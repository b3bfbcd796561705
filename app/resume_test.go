//go:build unix

package app

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentdeck/app/api"
	"agentdeck/app/paths"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers"
)

// resumable returns the ids that resume lists.
func (u *user) resumable(args ...string) (ids []string) {
	u.T.Helper()
	var past []session.Past
	u.must(json.Unmarshal([]byte(u.run(append([]string{"resume", "--list", "--json"}, args...)...)), &past))
	for _, p := range past {
		ids = append(ids, p.ID)
	}
	return ids
}

func TestResumePassesOverTasksAndDroppedAttempts(t *testing.T) {
	u := newLauncher(t)
	kept := u.statePath("fans/shop/fan-1/1")
	u.must(os.MkdirAll(kept, 0o700))
	u.past(".claude", "mine", u.Dir, 9, "")
	u.past(".claude", "kept", kept, 10, "")
	u.past(".claude", "dropped", filepath.Join(kept, "../2"), 2, "")
	for i := range 40 { // more than a list holds
		u.past(".claude", fmt.Sprint("task", i), u.Home, 1, fmt.Sprintf(`{"type":"assistant","cwd":%q,"entrypoint":"sdk-cli"}`, u.Home))
	}
	u.daemon()
	if got := fmt.Sprint(u.resumable("claude")); got != "[mine kept]" {
		t.Errorf("resume lists %s", got)
	}
	if got, want := fmt.Sprint(u.do(session.Intent{Op: session.OpChoices}).Choices.Dirs), fmt.Sprint([]string{u.Dir, kept}); got != want {
		t.Errorf("New offers %s, want %s", got, want)
	}
	u.run("resume", "claude")
	u.started(u.Dir, "login", "", "--resume", "mine", "--permission-mode", "manual")
	u.run("resume", "claude", "task39")
	u.started(u.Home, "login", "", "--resume", "task39", "--permission-mode", "manual")
}

func TestResumeKeepsTheAccountAndFolderOfTheLastRun(t *testing.T) {
	u := newLauncher(t)
	u.configure("[profiles]\nwork = {provider = 'claude', home = '~/work'}\nproxy = {provider = 'claude', env = {PROXY = 'proxy'}}")
	u.past(".claude", "copied", u.Dir, 5, "")
	u.past("work", "copied", u.Dir, 4, "")
	u.past(".claude", "shared", u.Dir, 3, "")
	u.must(os.Link(filepath.Join(u.Home, ".claude/projects/p/shared.jsonl"), filepath.Join(u.Home, "work/projects/p/shared.jsonl")))
	u.past(".claude", "plain", u.Dir, 2, "")
	u.daemon()
	resume := func(dir, proxy, home string, args ...string) {
		t.Helper()
		u.run(append([]string{"resume"}, args...)...)
		u.started(dir, proxy, home, "--resume", args[1], "--permission-mode", "manual")
		u.closeTheAgent()
	}
	work := u.Home + "/work"
	resume(u.Dir, "login", work, "claude", "copied")
	resume(u.Home, "login", work, "work", "shared", "--dir", u.Home)
	resume(u.Home, "login", work, "claude", "shared")

	resume(u.Dir, "proxy", "", "proxy", "plain")
	u.pane("AGENTDECK_RESUMED=plain exec ~/bin/claude") // by hand, and so with no profile
	u.started(u.Dir, "", "")
	u.closeTheAgent()
	resume(u.Dir, "login", "", "claude", "plain")
}

// closeTheAgent closes the only one, once it is listed.
func (u *user) closeTheAgent() {
	u.T.Helper()
	listed := u.await("an agent at rest", func(s deck.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].State == session.Idle })
	u.run("close", listed.Sessions[0].ID, "--yes")
	u.sees("")
}

// do asks the coordinator for what no command does.
func (u *user) do(in session.Intent) session.Result {
	u.T.Helper()
	conn, err := paths.Of(u.Home).Control().Dial(u.T.Context())
	u.must(err)
	defer conn.Close()
	result, err := api.NewClient(conn).Do(u.T.Context(), in)
	u.must(err)
	return result
}

// resumeAll opens past conversations, in this order.
func (u *user) resumeAll(ids ...string) {
	for _, id := range ids {
		u.past(".claude", id, u.Dir, 1, "")
		u.run("resume", "claude", id)
	}
	u.await("them all", func(s deck.Status) bool { return len(s.Sessions) == len(ids) })
	u.Wait("their windows' names", func() bool { return strings.Count(u.Tmux("list-windows", "-a", "-F", "#W"), "claude-") == len(ids) })
}

func (u *user) seesLost(count int) {
	u.T.Helper()
	u.await(fmt.Sprint(count, " lost"), func(s deck.Status) bool { return s.Lost == count && len(s.Sessions) == 0 })
}

func TestAfterTheDeathOfTmuxItsSessionsAreOfferedInTheirOrder(t *testing.T) {
	for _, watched := range []bool{true, false} {
		t.Run(fmt.Sprint("watched=", watched), func(t *testing.T) {
			u := newLauncher(t)
			u.Tmux("list-sessions")
			daemon := u.daemon()
			u.resumeAll("b", "shut", "c", "a")
			u.run("close", "claude-2", "--yes")
			agents := u.sees("claude-1:idle claude-3:idle claude-4:idle").Sessions
			if !watched {
				u.run("quit")
				<-daemon.ended
			}
			u.Tmux("kill-server")
			if !watched {
				u.Wait("the agents to end", func() bool {
					return !slices.ContainsFunc(agents, func(s session.Session) bool { return providers.Runs(s.PID) })
				})
				u.daemon()
			}
			u.seesLost(3)
			u.wants(u.run("status"), "3 lost sessions")
			if got := fmt.Sprint(u.resumable("--all")); got != "[b c a]" {
				t.Errorf("they are listed as %s", got)
			}

			u.run("press", "3")
			u.await("the offer", func(s deck.Status) bool { return s.Page == deck.PageLost })
			u.run("press", "3")
			var reopened []string
			for _, s := range u.await("the offer to end", func(s deck.Status) bool { return s.Lost == 0 && len(s.Sessions) == 3 }).Sessions {
				key, err := providers.KeyOf(s.PID)
				u.must(err)
				_, id := providers.Origin(key)
				reopened = append(reopened, id)
			}
			if got := fmt.Sprint(reopened); got != "[b c a]" {
				t.Errorf("they came back as %s", got)
			}
		})
	}
}

func TestAnAgentWhoseExitEndsTmuxIsNotLost(t *testing.T) {
	u := newLauncher(t)
	u.daemon()
	for _, id := range []string{"exits", "dies"} {
		u.past(".claude", id, u.Dir, 1, "")
		u.run("resume", "claude", id)
		u.await("the agent", func(s deck.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].State == session.Idle })
		end := map[string]string{"exits": "tmux send-keys Enter", "dies": "tmux kill-server"}[id]
		u.shell(`until tmux list-windows -F '#W' | grep -q claude-; do sleep 0.1; done; ` + end + `; while tmux -N list-sessions; do sleep 0.1; done`)
		u.sees("")
	}
	u.seesLost(1)
	if got := fmt.Sprint(u.resumable("--all")); got != "[dies]" {
		t.Errorf("the lost ones are %s", got)
	}
	u.do(session.Intent{Op: session.OpDismissLost})
	u.seesLost(0)
	if got := len(u.resumable("claude")); got != 2 {
		t.Errorf("Resume lists %d", got)
	}
}
