package app

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"agentdeck/app/apptest"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
	"agentdeck/providers/providertest/mockmodel"
)

func TestTheQueueOfAnAgentThatDiedCanBeReadAndMovedAfterARestart(t *testing.T) {
	u := newTypistUser(newUser(t))
	daemon := u.Daemon()
	doomed, heir := u.typist(), u.typist()
	for _, op := range [][]string{{"queue", doomed.ID, "first"}, {"queue", doomed.ID, "second"}, {"continue", doomed.ID}} {
		u.Run(op...)
	}
	u.Must(syscall.Kill(doomed.PID, syscall.SIGKILL))
	if u.alertOf(doomed.ID, session.Error).Ring.IsZero() {
		t.Error("its death did not ring")
	}
	u.Refused("has ended", "queue", doomed.ID, "third")
	if out := u.Run("explain", doomed.ID); strings.Contains(out, "alive") {
		t.Errorf("explain says:\n%s", out)
	}
	u.Run("quit")
	u.Must(daemon.Wait())
	u.Daemon()
	if !u.alertOf(doomed.ID, session.Error).Ring.IsZero() {
		t.Error("its death rang again")
	}
	u.awaitSession("its prompt", func(s session.Session) bool { return s.Ended && s.Queued == 1 })
	u.prints("second", "queue", doomed.ID)
	u.Refused("no session", "queue", doomed.ID, "--move", "nobody-1")
	u.awaitSession("the other at rest", func(s session.Session) bool { return s.ID == heir.ID && s.State == session.Idle })
	u.prints("Moved 1 prompt", "queue", doomed.ID, "--move", heir.ID)
	u.Wait("the prompt to arrive", func() bool { return u.read("typed") == "first\nsecond\n" })
	u.Run("focus", doomed.ID)
	u.Sees(heir.ID + ":running")
}

func TestPromptsForAnAgentThatDiedWhileAgentDeckWasAwayAreKept(t *testing.T) {
	u := newTypistUser(newUser(t))
	daemon := u.Daemon()
	typist := u.typist()
	u.Run("queue", typist.ID, "first")
	u.Run("queue", typist.ID, "second")
	u.Run("quit")
	u.Must(daemon.Wait())
	u.Must(syscall.Kill(typist.PID, syscall.SIGKILL))
	u.Daemon()
	u.alertOf(typist.ID, session.Error)
	u.prints("second", "queue", typist.ID)
}

func TestClosingAnAgentInMidTurnRaisesNoAlert(t *testing.T) {
	u := newUser(t)
	_, agent := u.watched(providertest.Options{})
	agent.Set(session.NeedsApproval)
	u.Sees("claude-1:needs_approval")
	await := u.statuses(func(s deck.Status) {
		if len(s.Alerts) > 0 && s.Alerts[0].Kind == session.Error {
			t.Errorf("the alerts are %v", s.Alerts)
		}
	})
	u.Run("close", "claude-1", "--yes")
	await(func(s deck.Status) bool { return len(s.Sessions) == 0 })
}

// finish runs a script in a pane, whose shell stays, and waits for its end.
func (u *user) finish(name, commands string) (pane string) {
	pane = u.pane(u.script(name, commands) + " " + mockmodel.Marker + "; echo over; cat")
	u.Wait("the end of "+name, func() bool { return strings.Contains(u.Tmux("capture-pane", "-p", "-t", pane), "over") })
	return pane
}

func TestAScriptsLastReportArrivesAndStaysWhereverTheCoordinatorIs(t *testing.T) {
	for name, absent := range map[string]func(*user, *apptest.Process) (back func()){
		"listening": func(*user, *apptest.Process) func() { return func() {} },
		"frozen":    func(u *user, p *apptest.Process) func() { return u.freeze(p.Process.Pid) },
		"away": func(u *user, p *apptest.Process) func() {
			p.Kill()
			return func() { u.Daemon() }
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			back := absent(u, u.Daemon())
			pane := u.finish("backup", "agentdeck report running --provider backup\ntimeout 60 agentdeck report done --provider backup")
			u.finish("build", "agentdeck report running --provider build\nexit 1")
			waiting, _ := os.ReadDir(u.StatePath("reports"))
			for _, file := range waiting {
				if data, _ := os.ReadFile(u.StatePath("reports/" + file.Name())); strings.Contains(string(data), mockmodel.Marker) {
					t.Errorf("a command line was stored: %s", data)
				}
			}
			back()
			status := u.Await("both ends", func(s deck.Status) bool { return len(s.Alerts) == 2 && len(s.Live()) == 0 })
			backup, build := status.Find("backup-1"), status.Find("build-1")
			if backup == nil || backup.State != session.Done || backup.Pane != pane || build == nil || build.State != session.Error {
				t.Fatalf("the sessions are %+v", status.Sessions)
			}
			if status.Alerts[0].Ring.IsZero() || status.Alerts[1].Ring.IsZero() {
				t.Errorf("the alerts are %v", status.Alerts)
			}
			u.Run("focus", "backup-1")
			u.Sees("build-1:error")
		})
	}
}

// A shell replaces itself with its last command, and one in the background may outlive it. No script is then left above the report.
func TestALastReportWithNoScriptAboveItIsASessionOfItsOwn(t *testing.T) {
	for _, away := range []bool{false, true} {
		t.Run(fmt.Sprint("away=", away), func(t *testing.T) {
			u := newUser(t)
			u.pane("cat") // which keeps the server running
			if !away {
				u.Daemon()
			}
			for _, commands := range []string{
				"exec agentdeck report done --provider first",
				"exec agentdeck report error --provider second",
				"agentdeck report running --provider third\nexec agentdeck report done --provider third",
			} {
				pane := u.pane("exec " + u.script("job", commands))
				u.Wait("the end of the job", func() bool { return !strings.Contains(u.Tmux("list-panes", "-a", "-F", "#{pane_id}"), pane) })
			}
			if away {
				u.Daemon()
			}
			u.Await("three ends", func(s deck.Status) bool { return len(s.Alerts) == 3 && len(s.Live()) == 0 })
			u.Sees("first-1:done second-1:error third-1:done")
		})
	}
}
