//go:build e2e && linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
)

// A test cannot restart the machine, so every process is killed outright, the app first, as a power cut leaves them.
func TestAfterARebootANotificationBringsTheSessionsBackInTheirOrder(t *testing.T) {
	d := newDesktop(t)
	d.installFake()
	d.Write(".config/agentdeck/config.toml", []byte("allow_auto = true\n[bridge]\nport = 0\n"))
	notifications := d.startDunst()
	app := d.StartApp()
	folders := []string{"shop", "api", "docs"}
	for _, name := range folders {
		dir := filepath.Join(d.Home, name)
		d.Must(os.MkdirAll(dir, 0o700))
		d.Write(".claude/projects/p/"+name+".jsonl", fmt.Appendf(nil, "{\"type\":\"user\",\"cwd\":%q}\n", dir))
		d.RunProgram(d.Program, "resume", "claude", name, "--mode", "auto", "--yes")
	}
	d.Wait("the windows' names", func() bool { return strings.Count(d.Tmux("list-windows", "-a", "-F", "#W"), "claude-") == len(folders) })
	before := d.Status().Sessions

	d.Must(syscall.Kill(-app.Process.Pid, syscall.SIGKILL))
	_ = app.Wait()
	d.Tmux("kill-server")
	for _, s := range before {
		d.Wait(s.ID+" to die", func() bool { return !proc.Exists(s.PID) })
	}

	d.StartApp()
	notifications.await(1)
	if sent := notifications.sent(); len(sent) != 1 || !strings.HasPrefix(sent[0], "Reopen 3 lost sessions?") {
		t.Errorf("notified %q", sent)
	}
	d.awaitPage(deck.PageHome, "")
	d.awaitFrame()
	d.screenshot("after-a-reboot")
	notifications.click()
	var after []session.Session
	d.Wait("the sessions to come back", func() bool {
		status := d.Status()
		after = status.Sessions
		return len(after) == len(folders) && status.Lost == 0
	})
	for i, s := range after {
		if filepath.Base(s.Dir) != folders[i] || s.Mode == session.Auto || before[i].Mode != session.Auto {
			t.Errorf("session %d was in %s with the mode %q, and is in %s with %q", i+1, before[i].Dir, before[i].Mode, s.Dir, s.Mode)
		}
	}
	notifications.await(0)
}
