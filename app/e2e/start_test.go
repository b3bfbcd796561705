//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// finding returns the level and the detail of one of doctor's checks.
func (r *rig) finding(check string) string {
	r.T.Helper()
	out, _ := r.Command(r.Program, "doctor", "--json").Output() // it fails on any fault
	var findings []struct{ Check, Level, Detail string }
	r.Must(json.Unmarshal(out, &findings))
	for _, f := range findings {
		if f.Check == check {
			return f.Level + ": " + f.Detail
		}
	}
	return ""
}

func (r *rig) awaitFinding(check, want string) {
	r.T.Helper()
	r.Wait("doctor to say of "+check+": "+want, func() bool { return strings.Contains(r.finding(check), want) })
}

// quitAtEnd stops what a command has left running in the background.
func (r *rig) quitAtEnd() {
	r.T.Cleanup(func() { _ = r.Command(r.Program, "quit").Run() }) // there may be nothing
}

func TestLaunchOnATypoBringsNotificationsAndNamesTheLine(t *testing.T) {
	d := newDesktop(t)
	notifications := d.startDunst()
	d.quitAtEnd()
	d.awaitFinding("notifications", "warning: no app is running")
	d.configure("[desktop]\nsound = yes")
	out, err := d.Command(d.Program, "launch", "--detach").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "config.toml:2") {
		t.Fatalf("launch: %v: %s", err, out)
	}
	notifications.await(1)
	d.awaitFinding("notifications", "ok")
	d.configure("")
	notifications.await(0)

	agent := d.StandIn(providertest.Options{})
	d.AwaitState("claude-1", session.Idle)
	agent.Set(session.NeedsApproval)
	notifications.await(1)
	if sent := strings.Join(notifications.sent(), "\n"); !strings.Contains(sent, "without its config") {
		t.Errorf("it sent %s", sent)
	}
}

func TestAStartAfterALogoutGetsTheNewDesktop(t *testing.T) {
	d := newDesktop(t)
	d.configure("")
	d.startDunst()
	agent := d.StandIn(providertest.Options{})
	old := d.StartApp("--hidden")
	d.AwaitState("claude-1", session.Idle)
	d.RunProgram(d.Program, "--hidden")
	if !old.Running() {
		t.Fatal("a start on the same desktop replaced the app")
	}

	d.logOutAndIn()
	notifications := d.startDunst()
	d.awaitFinding("notifications", "belongs to another desktop")
	d.Spawn("--hidden")
	d.Wait("the old app to end", func() bool { return !old.Running() })
	d.awaitFinding("notifications", "ok")
	d.awaitFinding("coordinator", "ok")
	agent.Set(session.NeedsApproval)
	notifications.await(1)
}

// The old version lies in a folder of its own behind a link, as Homebrew and Nix put it.
func TestAnUpgradeTakesOverWithNothingLost(t *testing.T) {
	d := newDesktop(t)
	d.configure("allow_auto = true")
	notifications := d.startDunst()
	d.quitAtEnd()
	old, link := filepath.Join(d.Root, "0.0.1", "agentdeck"), filepath.Join(d.Root, "bin", "agentdeck")
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags", "-X agentdeck/app/self.release=0.0.1", "-o", old, "agentdeck")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	d.Must(os.Symlink(old, link))
	agent := d.StandIn(providertest.Options{})
	d.RunProgram(link, "launch", "--detach")
	d.awaitFinding("notifications", "ok")
	d.AwaitState("claude-1", session.Idle)
	agent.Set(session.NeedsApproval)
	notifications.await(1)
	d.RunProgram(link, "rename", "claude-1", "kept")
	d.RunProgram(link, "queue", "claude-1", "a prompt")
	question := d.SpawnProgram(link, "ask-human", "Which?", "this", "that")
	bar := d.SpawnProgram(link, "status", "--follow", "--json")
	asked := func() bool { return len(d.Status().Alerts) == 2 }
	d.Wait("the question", asked)

	d.Must(os.Remove(link))
	d.Must(os.Symlink(d.Program, link))
	d.Must(os.RemoveAll(filepath.Dir(old)))
	d.awaitFinding("coordinator", "warning: the running AgentDeck is 0.0.1")
	if out := d.RunProgram(link, "status"); !strings.Contains(out, "the running AgentDeck is 0.0.1") {
		t.Errorf("status printed\n%s", out)
	}

	d.SpawnProgram(link, "daemon")
	d.awaitFinding("coordinator", "ok")
	d.awaitFinding("notifications", "ok")
	d.Wait("the workspace's supervisor", func() bool {
		out, _ := d.Command("tmux", "list-panes", "-t", "=agentdeck:0", "-F", "#{pane_start_command}").Output() // it fails with none
		return strings.Contains(string(out), "supervise")
	})
	d.AwaitState("claude-1", session.NeedsApproval)
	d.Wait("the question to be asked again", asked)
	status := d.Status()
	if s := status.Find("claude-1"); s.Name != "kept" || s.Queued != 1 || status.Problems != nil || !question.Running() {
		t.Errorf("it has %+v with the problems %q, and the question printed %q", s, status.Problems, question.Printed())
	}
	d.Wait("the follower to show the new version", func() bool {
		return strings.Contains(bar.Printed(), `"app_version":"`+status.AppVersion+`"`)
	})
}
