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
	r.need("sway", "swaymsg", "foot")
	dir, err := os.MkdirTemp("/tmp", "sway") // nobody cannot enter t.TempDir
	r.must(err)
	r.T.Cleanup(func() { os.RemoveAll(dir) })
	config := filepath.Join(dir, "config")
	r.must(os.WriteFile(config, []byte("xwayland disable\n"), 0o644))
	r.setenv("SWAYSOCK", filepath.Join(dir, "ipc"))
	command := []string{"env", "HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_LIBINPUT_NO_DEVICES=1", "sway", "-c", config}
	if os.Getuid() == 0 {
		const nobody = 65534
		r.must(os.Chown(dir, nobody, nobody))
		command = append([]string{"setpriv", fmt.Sprint("--reuid=", nobody), fmt.Sprint("--regid=", nobody), "--clear-groups"}, command...)
	}
	sway := r.start(command[0], command[1:]...)
	r.Wait("sway to start", func() bool {
		if !sway.running() {
			r.T.Fatalf("sway ended: %s", sway.output())
		}
		return r.Command("swaymsg", "-t", "get_version").Run() == nil
	})
	r.setenv("WAYLAND_DISPLAY", filepath.Join(dir, "wayland-1"))
}

// swayFocus names the app that has the focus, as sway itself matches it.
func (r *rig) swayFocus(app string) bool {
	return r.Command("swaymsg", fmt.Sprintf("[con_id=__focused__ app_id=%s] nop", app)).Run() == nil
}

// foot opens a terminal on a workspace of its own.
func (r *rig) foot(app string, command ...string) {
	r.T.Helper()
	r.run("swaymsg", "workspace", app)
	r.start("foot", append([]string{"--app-id", app}, command...)...)
	r.Wait(app+" to have the focus", func() bool { return r.swayFocus(app) })
}

func TestFocusUnderSway(t *testing.T) {
	r := newRig(t)
	r.startSway()
	r.startApp("daemon")
	inTmux := r.StandIn(providertest.Options{})
	r.foot("tmux", "tmux", "attach", "-t", inTmux.Pane)
	r.await("claude-1", session.Idle)
	bare := r.StandIn(providertest.Options{Open: func(program string) { r.foot("bare", "sh", program) }})
	r.await("claude-2", session.Idle)
	r.run("swaymsg", "floating", "enable")
	r.foot("editor", "sh")

	bare.Set(session.NeedsInput)
	inTmux.Set(session.NeedsApproval)
	r.awaitStatus("two alerts", func(s deck.Status) bool { return len(s.Alerts) == 2 })
	for _, want := range []string{"tmux", "bare", "editor"} {
		if out := r.run(r.bin, "focus", "--json"); !strings.Contains(out, `"reached":"window"`) || !r.swayFocus(want) {
			t.Fatalf("%s does not have the focus after %s", want, out)
		}
	}

	bare.Set(session.Done)
	r.await("claude-2", session.Done)
	r.run("swaymsg", "workspace", "bare")
	r.awaitStatus("looking to end the alert", func(s deck.Status) bool { return len(s.Alerts) == 1 })

	report, _ := r.Command(r.bin, "doctor").Output() // other checks may find faults
	if !regexp.MustCompile(`(?m)^ok +focus .*\nnote +hotkey +under Wayland`).Match(report) {
		t.Errorf("doctor said\n%s", report)
	}
}
