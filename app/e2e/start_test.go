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
	out, _ := r.Command(r.bin, "doctor", "--json").Output() // it fails on any fault
	var findings []struct{ Check, Level, Detail string }
	r.must(json.Unmarshal(out, &findings))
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
	r.T.Cleanup(func() { _ = r.Command(r.bin, "quit").Run() }) // there may be nothing
}

func TestLaunchOnATypoBringsNotificationsAndNamesTheLine(t *testing.T) {
	d := newDesktop(t)
	notifications := d.startDunst()
	d.quitAtEnd()
	d.awaitFinding("notifications", "warning: no app is running")
	d.configure("[desktop]\nsound = yes")
	out, err := d.Command(d.bin, "launch", "--detach").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "config.toml:2") {
		t.Fatalf("launch: %v: %s", err, out)
	}
	notifications.await(1)
	d.awaitFinding("notifications", "ok")
	d.configure("")
	notifications.await(0)

	agent := d.StandIn(providertest.Options{})
	d.await("claude-1", session.Idle)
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
	old := d.startApp("--hidden")
	d.await("claude-1", session.Idle)
	d.run(d.bin, "--hidden")
	if !old.running() {
		t.Fatal("a start on the same desktop replaced the app")
	}

	d.logOutAndIn()
	notifications := d.startDunst()
	d.awaitFinding("notifications", "belongs to another desktop")
	d.start(d.bin, "--hidden")
	d.Wait("the old app to end", func() bool { return !old.running() })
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
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags", "-X agentdeck/app/cli.release=0.0.1", "-o", old, "agentdeck")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	d.must(os.Symlink(old, link))
	agent := d.StandIn(providertest.Options{})
	d.run(link, "launch", "--detach")
	d.awaitFinding("notifications", "ok")
	d.await("claude-1", session.Idle)
	agent.Set(session.NeedsApproval)
	notifications.await(1)
	d.run(link, "rename", "claude-1", "kept")
	d.run(link, "queue", "claude-1", "a prompt")
	question := d.start(link, "ask-human", "Which?", "this", "that")
	bar := d.start(link, "status", "--follow", "--json")
	asked := func() bool { return len(d.status().Alerts) == 2 }
	d.Wait("the question", asked)

	d.must(os.Remove(link))
	d.must(os.Symlink(d.bin, link))
	d.must(os.RemoveAll(filepath.Dir(old)))
	d.awaitFinding("coordinator", "warning: the running AgentDeck is 0.0.1")
	if out := d.run(link, "status"); !strings.Contains(out, "the running AgentDeck is 0.0.1") {
		t.Errorf("status printed\n%s", out)
	}

	d.start(link, "daemon")
	d.awaitFinding("coordinator", "ok")
	d.awaitFinding("notifications", "ok")
	d.Wait("the workspace's supervisor", func() bool {
		out, _ := d.Command("tmux", "list-panes", "-t", "=agentdeck:0", "-F", "#{pane_start_command}").Output() // it fails with none
		return strings.Contains(string(out), "supervise")
	})
	d.await("claude-1", session.NeedsApproval)
	d.Wait("the question to be asked again", asked)
	status := d.status()
	if s := status.Find("claude-1"); s.Name != "kept" || s.Queued != 1 || status.Problems != nil || !question.running() {
		t.Errorf("it has %+v with the problems %q, and the question printed %q", s, status.Problems, question.output())
	}
	d.Wait("the follower to show the new version", func() bool {
		return strings.Contains(bar.output(), `"app_version":"`+status.AppVersion+`"`)
	})
}
