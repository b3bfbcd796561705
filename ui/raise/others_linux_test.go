package raise

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/godbus/dbus/v5"

	"agentdeck/core/session"
	"agentdeck/ui/bus"
	"agentdeck/ui/uitest"
)

// windowCalls answers as the extension Window Calls is documented to. Window n belongs to process 10n.
type windowCalls struct{ focused *atomic.Uint32 }

func (w windowCalls) List() (string, *dbus.Error) {
	var all []map[string]any
	for id := uint32(1); id <= 3; id++ {
		all = append(all, map[string]any{"wm_class": "x", "id": id, "pid": 10 * id, "focus": id == w.focused.Load()})
	}
	text, _ := json.Marshal(all)
	return string(text), nil
}

func (w windowCalls) Activate(id uint32) *dbus.Error {
	w.focused.Store(id)
	return nil
}

func TestGNOMEIsRaisedThroughWindowCallsWhereOurExtensionIsMissing(t *testing.T) {
	uitest.Bus(t)
	for name, value := range map[string]string{"DISPLAY": "", "XDG_DATA_HOME": t.TempDir(), "WAYLAND_DISPLAY": "none", "XDG_CURRENT_DESKTOP": "ubuntu:GNOME"} {
		t.Setenv(name, value)
	}
	ctx := t.Context()
	if err := Check(ctx); err == nil || !strings.Contains(err.Error(), "agentdeck setup gnome") {
		t.Errorf("with no extension, Check gave %v", err)
	}
	shell := windowCalls{new(atomic.Uint32)}
	shell.focused.Store(1)
	conn, err := bus.Connect()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if err = conn.Export(shell, "/org/gnome/Shell/Extensions/Windows", "org.gnome.Shell.Extensions.Windows"); err == nil {
		_, err = conn.RequestName("org.gnome.Shell", 0)
	}
	if err != nil {
		t.Fatal(err)
	}

	terminal := session.Terminal{PIDs: []int{21, 20, 30}, Emulator: 20}
	origin := Front(ctx, terminal)
	if err := Window(ctx, terminal); err != nil || shell.focused.Load() != 2 || !InFront(ctx, terminal) {
		t.Errorf("raised window %d: %v", shell.focused.Load(), err)
	}
	if InFront(ctx, session.Terminal{PIDs: []int{22, 21, 20}, Emulator: 21}) {
		t.Error("an editor's window proved that its terminal shows")
	}
	if err := origin.Return(ctx); err != nil || shell.focused.Load() != 1 || InFront(ctx, terminal) {
		t.Errorf("came back to window %d: %v", shell.focused.Load(), err)
	}
}

func TestHyprlandAndNiriAreAskedInTheirOwnWords(t *testing.T) {
	const (
		hyprctl = `case "$*" in
			"-j clients") echo '[{"address":"0xa1","pid":10},{"address":"0xb2","pid":20,"title":"shop"}]' ;;
			"-j activewindow") [ -e "$0.focused" ] && echo '{"address":"0xb2"}' || echo '{}' ;;
			'dispatch %s') : >"$0.focused"; echo ok ;;
			*) echo "Invalid dispatcher" ;;
			esac`
		niri = `case "$*" in
			"msg --json windows") [ -e "$0.focused" ] && is=true || is=false
				echo '[{"id":1,"pid":null,"title":null,"is_focused":false},{"id":7,"pid":20,"title":"shop","is_focused":'$is'}]' ;;
			"msg action focus-window --id 7") : >"$0.focused" ;;
			esac`
	)
	for name, c := range map[string]struct{ variable, program, script string }{
		"Hyprland":          {"HYPRLAND_INSTANCE_SIGNATURE", "hyprctl", fmt.Sprintf(hyprctl, "focuswindow address:0xb2")},
		"Hyprland with Lua": {"HYPRLAND_INSTANCE_SIGNATURE", "hyprctl", fmt.Sprintf(hyprctl, `hl.dsp.focus({ window = "address:0xb2" })`)},
		"niri":              {"NIRI_SOCKET", "niri", niri},
	} {
		t.Run(name, func(t *testing.T) {
			for _, ours := range session.TerminalEnv() {
				t.Setenv(ours, "")
			}
			said := uitest.Programs(t, map[string]string{c.program: `[ "$` + c.variable + `" = theirs ] || exit 1; ` + c.script})
			terminal := session.Terminal{PIDs: []int{21, 20}, Emulator: 20, Env: map[string]string{"WAYLAND_DISPLAY": "w", c.variable: "theirs"}}
			if InFront(t.Context(), terminal) {
				t.Error("it is in front before it was raised")
			}
			if err := Window(t.Context(), terminal); err != nil || !InFront(t.Context(), terminal) {
				t.Errorf("%v, after\n%s", err, said())
			}
		})
	}
}

func TestMacGetsTheTTYAsAnArgumentAndFallsBackToTheApp(t *testing.T) {
	const tty = `/dev/ttys001" & (do shell script "x") & "`
	byTab := "osascript|-e|" + tabScripts[iTerm] + "|--|" + tty + "|\n"
	for _, c := range []struct{ app, osascript, want, failure string }{
		{iTerm, "", byTab, ""},
		{iTerm, "echo -1743 >&2; exit 1", byTab + "open|-b|" + iTerm + "|\n", "Automation"},
		{"org.alacritty", "", "open|-b|org.alacritty|\n", ""},
	} {
		said := uitest.Programs(t, map[string]string{"osascript": c.osascript, "open": ""})
		id, err := mac{}.find(t.Context(), session.Terminal{TTY: tty, Env: map[string]string{"__CFBundleIdentifier": c.app}})
		if err == nil {
			err = mac{}.activate(t.Context(), id)
		}
		if said() != c.want || (err == nil) != (c.failure == "") || err != nil && !strings.Contains(err.Error(), c.failure) {
			t.Errorf("%s: %v, after\n%s", c.app, err, said())
		}
	}
}

func TestMacRemembersTheTabInFront(t *testing.T) {
	uitest.Programs(t, map[string]string{"lsappinfo": `echo '"CFBundleIdentifier"="com.apple.Terminal"'`, "osascript": "echo /dev/ttys004"})
	var m desktop = mac{}
	if got := m.front(t.Context()); got != "com.apple.Terminal /dev/ttys004" {
		t.Errorf("got %q", got)
	}
}

func TestMacFindsTheAppWithNoVariables(t *testing.T) {
	const plist = "/Applications/Code.app/Contents/Info.plist"
	uitest.Programs(t, map[string]string{"plutil": `[ "$4" = ` + plist + ` ] && echo com.example.code`})
	for want, terminal := range map[string]session.Terminal{
		"com.example.code /dev/ttys1": {TTY: "/dev/ttys1", Programs: []string{"/Applications/Code.app/Contents/Frameworks/Helper.app/Contents/MacOS/Helper"}},
		iTerm + " /dev/ttys1":         {TTY: "/dev/ttys1", Programs: []string{"/Users/a/Library/Application Support/iTerm2/iTermServer-3.5"}},
		iTerm + " %7":                 {TTY: "/dev/ttys1", ControlledPane: "%7", Env: map[string]string{"__CFBundleIdentifier": iTerm}},
		"42":                          {PIDs: []int{42}},
		"":                            {TTY: "/dev/ttys1", PIDs: []int{42}, Programs: []string{"/usr/sbin/sshd"}},
	} {
		if got, err := (mac{}).find(t.Context(), terminal); got != want || (err != nil) != (want == "") {
			t.Errorf("found %q, want %q: %v", got, want, err)
		}
	}
}

func TestMacRaisesOurOwnWindowByItsProcess(t *testing.T) {
	said := uitest.Programs(t, map[string]string{"osascript": ""})
	if err := (mac{}).activate(t.Context(), "42"); err != nil || said() != "osascript|-l|JavaScript|-e|"+activateProcess+"|--|42|\n" {
		t.Errorf("%v, after\n%s", err, said())
	}
}
