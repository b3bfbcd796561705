//go:build e2e && linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

// startSway starts a compositor with no screen. It refuses to run as root, so then it runs as nobody.
func (r *rig) startSway() {
	r.T.Helper()
	r.Need("sway", "swaymsg", "foot")
	dir, err := os.MkdirTemp("/tmp", "sway") // nobody cannot enter t.TempDir
	r.Must(err)
	r.T.Cleanup(func() { os.RemoveAll(dir) })
	config := filepath.Join(dir, "config")
	r.Must(os.WriteFile(config, []byte("xwayland disable\n"), 0o644))
	r.Setenv("SWAYSOCK", filepath.Join(dir, "ipc"))
	command := []string{"env", "HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_LIBINPUT_NO_DEVICES=1", "sway", "-c", config}
	if os.Getuid() == 0 {
		const nobody = 65534
		r.Must(os.Chown(dir, nobody, nobody))
		command = append([]string{"setpriv", fmt.Sprint("--reuid=", nobody), fmt.Sprint("--regid=", nobody), "--clear-groups"}, command...)
	}
	sway := r.SpawnProgram(command[0], command[1:]...)
	r.Wait("sway to start", func() bool {
		if !sway.Running() {
			r.T.Fatalf("sway ended: %s", sway.Printed())
		}
		return r.Command("swaymsg", "-t", "get_version").Run() == nil
	})
	r.Setenv("WAYLAND_DISPLAY", filepath.Join(dir, "wayland-1"))
}

// swayFocus names the app that has the focus, as sway itself matches it.
func (r *rig) swayFocus(app string) bool {
	return r.Command("swaymsg", fmt.Sprintf("[con_id=__focused__ app_id=%s] nop", app)).Run() == nil
}

// foot opens a terminal on a workspace of its own.
func (r *rig) foot(app string, command ...string) {
	r.T.Helper()
	r.RunProgram("swaymsg", "workspace", app)
	r.SpawnProgram("foot", append([]string{"--app-id", app}, command...)...)
	r.Wait(app+" to have the focus", func() bool { return r.swayFocus(app) })
}

func TestFocusUnderSway(t *testing.T) {
	r := newRig(t)
	r.startSway()
	r.StartApp("daemon")
	inTmux := r.StandIn(providertest.Options{})
	r.foot("tmux", "tmux", "attach", "-t", inTmux.Pane)
	r.AwaitState("claude-1", session.Idle)
	bare := r.StandIn(providertest.Options{Open: func(program string) { r.foot("bare", "sh", program) }})
	r.AwaitState("claude-2", session.Idle)
	r.RunProgram("swaymsg", "floating", "enable")
	r.foot("editor", "sh")

	bare.Set(session.NeedsInput)
	inTmux.Set(session.NeedsApproval)
	r.Await("two alerts", func(s deck.Status) bool { return len(s.Alerts) == 2 })
	for _, want := range []string{"tmux", "bare", "editor"} {
		if out := r.RunProgram(r.Program, "focus", "--json"); !strings.Contains(out, `"reached":"window"`) || !r.swayFocus(want) {
			t.Fatalf("%s does not have the focus after %s", want, out)
		}
	}

	bare.Set(session.Done)
	r.AwaitState("claude-2", session.Done)
	r.RunProgram("swaymsg", "workspace", "bare")
	r.Await("looking to end the alert", func(s deck.Status) bool { return len(s.Alerts) == 1 })

	report, _ := r.Command(r.Program, "doctor").Output() // other checks may find faults
	if !regexp.MustCompile(`(?m)^ok +focus .*\nnote +hotkey +under Wayland`).Match(report) {
		t.Errorf("doctor said\n%s", report)
	}
}
