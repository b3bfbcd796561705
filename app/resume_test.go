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

	"agentdeck/app/client"
	"agentdeck/app/paths"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/launch"
	"agentdeck/providers/proc"
)

// resumable returns the ids that resume lists.
func (u *user) resumable(args ...string) (ids []string) {
	u.T.Helper()
	var past []session.Past
	u.Must(json.Unmarshal([]byte(u.Run(append([]string{"resume", "--list", "--json"}, args...)...)), &past))
	for _, p := range past {
		ids = append(ids, p.ID)
	}
	return ids
}

func TestResumePassesOverTasksAndDroppedAttempts(t *testing.T) {
	u := newLauncher(t)
	kept := u.StatePath("fans/shop/fan-1/1")
	u.Must(os.MkdirAll(kept, 0o700))
	u.past(".claude", "mine", u.Dir, 9, "")
	u.past(".claude", "kept", kept, 10, "")
	u.past(".claude", "dropped", filepath.Join(kept, "../2"), 2, "")
	for i := range 40 { // more than a list holds
		u.past(".claude", fmt.Sprint("task", i), u.Home, 1, fmt.Sprintf(`{"type":"assistant","cwd":%q,"entrypoint":"sdk-cli"}`, u.Home))
	}
	u.Daemon()
	if got := fmt.Sprint(u.resumable("claude")); got != "[mine kept]" {
		t.Errorf("resume lists %s", got)
	}
	if got, want := fmt.Sprint(u.do(session.Intent{Op: session.OpChoices}).Choices.Dirs), fmt.Sprint([]string{u.Dir, kept}); got != want {
		t.Errorf("New offers %s, want %s", got, want)
	}
	u.Run("resume", "claude")
	u.started(u.Dir, "login", "", "--resume", "mine", "--permission-mode", "manual")
	u.Run("resume", "claude", "task39")
	u.started(u.Home, "login", "", "--resume", "task39", "--permission-mode", "manual")
}

func TestResumeKeepsTheAccountAndFolderOfTheLastRun(t *testing.T) {
	needVariablesOfShells(t)
	u := newLauncher(t)
	u.Configure("[profiles]\nwork = {provider = 'claude', home = '~/work'}\nproxy = {provider = 'claude', env = {PROXY = 'proxy'}}")
	u.past(".claude", "copied", u.Dir, 5, "")
	u.past("work", "copied", u.Dir, 4, "")
	u.past(".claude", "shared", u.Dir, 3, "")
	u.Must(os.Link(filepath.Join(u.Home, ".claude/projects/p/shared.jsonl"), filepath.Join(u.Home, "work/projects/p/shared.jsonl")))
	u.past(".claude", "plain", u.Dir, 2, "")
	u.Daemon()
	resume := func(dir, proxy, home string, args ...string) {
		t.Helper()
		u.Run(append([]string{"resume"}, args...)...)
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
	listed := u.Await("an agent at rest", func(s deck.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].State == session.Idle })
	u.Run("close", listed.Sessions[0].ID, "--yes")
	u.Sees("")
}

// do asks the coordinator for what no command does.
func (u *user) do(in session.Intent) session.Result {
	u.T.Helper()
	conn, err := paths.Of(u.Home).Control().Dial(u.T.Context())
	u.Must(err)
	defer conn.Close()
	result, err := client.NewConn(conn).Do(u.T.Context(), in)
	u.Must(err)
	return result
}

// resumeAll opens past conversations, in this order.
func (u *user) resumeAll(ids ...string) {
	for _, id := range ids {
		u.past(".claude", id, u.Dir, 1, "")
		u.Run("resume", "claude", id)
	}
	u.Await("them all", func(s deck.Status) bool { return len(s.Sessions) == len(ids) })
	u.Wait("their windows' names", func() bool { return strings.Count(u.Tmux("list-windows", "-a", "-F", "#W"), "claude-") == len(ids) })
}

func (u *user) seesLost(count int) {
	u.T.Helper()
	u.Await(fmt.Sprint(count, " lost"), func(s deck.Status) bool { return s.Lost == count && len(s.Sessions) == 0 })
}

func TestAfterTheDeathOfTmuxItsSessionsAreOfferedInTheirOrder(t *testing.T) {
	needVariablesOfShells(t)
	for _, watched := range []bool{true, false} {
		t.Run(fmt.Sprint("watched=", watched), func(t *testing.T) {
			u := newLauncher(t)
			u.Tmux("list-sessions")
			daemon := u.Daemon()
			u.resumeAll("b", "shut", "c", "a")
			u.Run("close", "claude-2", "--yes")
			agents := u.Sees("claude-1:idle claude-3:idle claude-4:idle").Sessions
			if !watched {
				u.Run("quit")
				_ = daemon.Wait()
			}
			u.Tmux("kill-server")
			if !watched {
				u.Wait("the agents to end", func() bool {
					return !slices.ContainsFunc(agents, func(s session.Session) bool { return proc.Exists(s.PID) })
				})
				u.Daemon()
			}
			u.seesLost(3)
			u.wants(u.Run("status"), "3 lost sessions")
			if got := fmt.Sprint(u.resumable("--all")); got != "[b c a]" {
				t.Errorf("they are listed as %s", got)
			}

			u.Run("press", "3")
			u.Await("the offer", func(s deck.Status) bool { return s.Page == deck.PageLost })
			u.Run("press", "3")
			var reopened []string
			for _, s := range u.Await("the offer to end", func(s deck.Status) bool { return s.Lost == 0 && len(s.Sessions) == 3 }).Sessions {
				key, err := proc.KeyOf(s.PID)
				u.Must(err)
				_, id := launch.Origin(key)
				reopened = append(reopened, id)
			}
			if got := fmt.Sprint(reopened); got != "[b c a]" {
				t.Errorf("they came back as %s", got)
			}
		})
	}
}

func TestAnAgentWhoseExitEndsTmuxIsNotLost(t *testing.T) {
	needVariablesOfShells(t)
	u := newLauncher(t)
	u.Daemon()
	for _, id := range []string{"exits", "dies"} {
		u.past(".claude", id, u.Dir, 1, "")
		u.Run("resume", "claude", id)
		u.Await("the agent", func(s deck.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].State == session.Idle })
		end := map[string]string{"exits": "tmux send-keys Enter", "dies": "tmux kill-server"}[id]
		u.shell(`until tmux list-windows -F '#W' | grep -q claude-; do sleep 0.1; done; ` + end + `; while tmux -N list-sessions; do sleep 0.1; done`)
		u.Sees("")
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

func TestARenameSurvivesResume(t *testing.T) {
	needVariablesOfShells(t)
	u := newLauncher(t)
	u.past(".claude", "named", u.Dir, 2, "")
	u.past(".claude", "other", u.Dir, 3, "")
	u.Daemon()
	resume := func(conversation, name string) (id string) {
		t.Helper()
		u.Run("resume", "claude", conversation)
		u.started(u.Dir, "login", "", "--resume", conversation, "--permission-mode", "manual")
		status := u.Await("the name "+name, func(s deck.Status) bool { return len(s.Sessions) == 1 && s.Sessions[0].Name == name })
		return status.Sessions[0].ID
	}
	u.Run("rename", resume("named", ""), "billing")
	u.closeTheAgent()
	if list := u.Run("resume", "claude", "--list"); !strings.Contains(list, "billing") {
		t.Errorf("resume lists it without its name:\n%s", list)
	}
	resume("other", "")
	u.closeTheAgent()
	u.Run("quit")
	u.Daemon()
	resume("named", "billing")
}
