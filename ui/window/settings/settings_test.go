//go:build !darwin || cgo

package settings_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"agentdeck/app/demo"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/window/screens"
	"agentdeck/ui/window/windowtest"
)

func serve[P, V any](c *windowtest.Client, m protocol.Method[P, V], answer func(context.Context, P) (V, error)) {
	windowtest.Handle(c, m, func(params P) (V, error) { return answer(context.Background(), params) })
}

// rig is the window on the demo's machine.
type rig struct {
	*windowtest.Window
	t       *testing.T
	machine *demo.Machine
}

func newRig(t *testing.T, o windowtest.Options) rig {
	t.Helper()
	m := demo.NewMachine()
	o.Screens = screens.All()
	o.Client = windowtest.NewClient()
	serve(o.Client, local.ReadConfig, m.ReadConfig)
	serve(o.Client, local.EditConfig, m.EditConfig)
	serve(o.Client, local.Approve, m.Approve)
	serve(o.Client, local.CLIs, m.CLIs)
	serve(o.Client, local.Pieces, m.Pieces)
	serve(o.Client, local.ChangePiece, m.ChangePiece)
	serve(o.Client, local.Health, m.Health)
	serve(o.Client, local.Boards, m.Boards)
	serve(o.Client, local.InstallStep, m.InstallStep)
	windowtest.Handle(o.Client, local.CheckTray, func(none protocol.None) (protocol.None, error) {
		return none, message.New("no_tray", "the desktop shows no tray icons; on GNOME, enable the AppIndicator extension")
	})
	r := rig{Window: windowtest.Open(t, o), t: t, machine: m}
	r.Settle()
	return r
}

// open shows a pane, in a window that is tall enough for it.
func open(t *testing.T, pane string) rig {
	t.Helper()
	status := windowtest.StatusOf()
	status.Prefs.Welcomed = true
	r := newRig(t, windowtest.Options{Status: status, Size: fyne.NewSize(900, 1100)})
	r.Env.ShowTab(kit.Settings)
	r.click(pane)
	return r
}

func (r rig) click(labels ...string) {
	r.t.Helper()
	for _, label := range labels {
		r.Tap(label)
		r.Settle()
	}
}

func (r rig) wantWaiting(keys ...string) {
	r.t.Helper()
	config, _ := r.machine.ReadConfig(r.t.Context(), protocol.None{})
	if !slices.EqualFunc(config.Waiting, keys, func(c protocol.ConfigChange, key string) bool { return c.Key == key }) {
		r.t.Errorf("%v wait, want %v", config.Waiting, keys)
	}
}

func (r rig) wantPreferred(want ...session.Intent) {
	r.t.Helper()
	r.Settle()
	if got := r.Client.Intents(); !slices.Equal(got, want) {
		r.t.Errorf("asked for %+v, want %+v", got, want)
	}
}

const othersEdit = "grants.default.read"

func TestPreferencesAreChosen(t *testing.T) {
	r := open(t, "General")
	r.click("中文", "Keep the window on top", "Amber", "Notifications", "Is done", "Off", "22:00-08:00")
	r.wantPreferred(session.Prefer("language", "zh"), session.Prefer("on_top", true), session.Prefer("color", "amber"),
		session.Prefer("notify", []string{"needs_approval", "needs_input", "error", "quiet"}), session.Prefer("quiet_hours", "22:00-08:00"))
}

func TestTheHotkeyIsRecorded(t *testing.T) {
	r := open(t, "General")
	r.TapAt(r.Find("Turn off").SubtractXY(80, 0))
	keys := r.Env.Window.Canvas().Focused().(desktop.Keyable)
	r.Key(fyne.KeyK)
	r.AwaitText("would take a key that you type with")
	keys.KeyDown(&fyne.KeyEvent{Name: desktop.KeyAltLeft})
	keys.KeyDown(&fyne.KeyEvent{Name: desktop.KeyControlRight})
	r.Key(fyne.KeyK)
	r.wantPreferred(session.Prefer("hotkey", "ctrl+alt+k"))
}

func TestASwitchThatWidensAsksAndApprovesOnlyItself(t *testing.T) {
	r := open(t, "Permissions")
	r.click("Let me answer agents' requests in AgentDeck")
	r.Key(fyne.KeyReturn) // on Not now
	r.Settle()
	r.wantWaiting(othersEdit, local.KeyInboxAnswers)
	r.click("Let me answer agents' requests in AgentDeck", "Approve")
	r.wantWaiting(othersEdit)
	r.click("Review…", "Approve")
	r.wantWaiting()
}

func TestAChangeIsSaidInWordsAndCanBeRejected(t *testing.T) {
	r := open(t, "Permissions")
	r.click("Review…")
	r.AwaitText("Every agent may read other sessions' screens")
	r.click("Not now")
	r.wantWaiting(othersEdit)
	r.click("Review…", "Reject and undo")
	r.wantWaiting()
}

func TestEveryKindOfChangeHasASentence(t *testing.T) {
	changes := []protocol.ConfigChange{
		{Key: "hosts.build", To: `{"name":"build","ssh":"me@build"}`}, {Key: "focus.command", From: `["raise"]`, To: `["sh","-c","…"]`},
	}
	keys := "allow_auto inbox.answers inbox.remote inbox.hold.robo profiles.work providers.robo.command fan.setup delegate.allow.robo.Read " +
		"push.phone rules.robo.prompt rules.robo.answer rules.robo.launch"
	for key := range strings.FieldsSeq(keys) {
		changes = append(changes, protocol.ConfigChange{Key: key, To: "true"})
	}
	for _, grant := range session.AllGrants.Names() {
		changes = append(changes, protocol.ConfigChange{Key: "grants.robo." + grant, To: "true"})
	}
	r := newRig(t, windowtest.Options{Size: windowtest.Smallest()})
	windowtest.Handle(r.Client, local.ReadConfig, func(protocol.None) (local.Config, error) { return local.Config{Waiting: changes}, nil })
	r.Env.ShowTab(kit.Settings)
	r.click("Review…")
	r.AwaitText(`ssh = "me@build"`)
	r.Shot("settings-approval-many")
	r.click("Approve") // which is disabled until the end has been in view
	r.AwaitText("Scroll to the end first")
	r.click("Not now", "Review…")
	r.Key(fyne.KeyEnd)
	shown := r.Texts()
	for _, change := range changes {
		if slices.Contains(shown, change.Key) {
			t.Errorf("%s is shown as a bare key", change.Key)
		}
	}
	r.click("Approve")
	r.Find("Approved")
}

func TestAnEditMadeWhileThePersonReadsIsNotApproved(t *testing.T) {
	r := open(t, "General")
	r.click("Review…")
	if _, err := r.machine.EditConfig(t.Context(), local.Edit{Key: local.KeyAllowAuto, Switch: new(true)}); err != nil {
		t.Fatal(err)
	}
	status := r.Env.Status
	status.Problems = []message.Message{{Code: message.AwaitsApproval, Text: "more"}}
	r.Show(status)
	r.Settle()
	r.click("Approve")
	r.wantWaiting(local.KeyAllowAuto)
}

func TestAPushTargetIsAddedApprovedAndTested(t *testing.T) {
	r := open(t, "Notifications")
	r.click("Remove", "Remove")
	windowtest.Handle(r.Client, local.EditConfig, func(local.Edit) (local.Config, error) { return local.Config{}, message.Plain("no topic") })
	r.click("Add a push target…")
	r.Type("https://ntfy.example/")
	r.Key(fyne.KeyReturn)
	r.AwaitText("no topic")
	serve(r.Client, local.EditConfig, r.machine.EditConfig)
	r.Type("mine")
	r.click("Add")
	r.AwaitText("https://ntfy.example/mine")
	windowtest.Handle(r.Client, local.TestPush, func(string) (none protocol.None, _ error) { return none, nil })
	r.click("Approve", "Send a test")
	r.AwaitText("A test was sent to phone")
}

func TestShorterHistoryAsksFirst(t *testing.T) {
	r := open(t, "General")
	r.click("90 days", "14 days", "Cancel", "90 days", "365 days", "365 days", "30 days", "Delete")
	r.Find("30 days")
}

func TestTheBoardsInstallAsksAndShowsItsSteps(t *testing.T) {
	r := open(t, "USB board")
	finish := make(chan struct{})
	windowtest.Handle(r.Client, local.InstallBoard, func(want local.BoardInstall) (local.BoardResult, error) {
		if want.Agreed.IsZero() {
			return local.BoardResult{Question: message.Plain("Stop its program?")}, nil
		}
		<-finish
		return local.BoardResult{Kept: "main.py.bak"}, nil
	})
	r.click("Install the firmware")
	r.Advance(time.Second)
	r.AwaitText("Stop its program?")
	windowtest.Handle(r.Client, local.InstallStep, func(protocol.None) (message.Message, error) {
		return message.New("board_writing", "Writing {file} ({step}/{steps})", "main.py", 2, 5), nil
	})
	r.Tap("Install")
	r.AwaitText("Writing main.py (2/5)")
	r.Shot("settings-installing")
	r.Tap("Set up a new board…")
	if r.Shows("Choose the file…") {
		t.Error("another install can be begun meanwhile")
	}
	close(finish)
	r.AwaitText("kept on it as main.py.bak")
}

func TestAFindingLeadsToItsFix(t *testing.T) {
	r := open(t, "Health")
	r.AwaitText("2 things need attention")
	if shown := strings.Join(r.Texts(), "\n"); strings.Count(shown, "Review…") != 1 || strings.Contains(shown, "agentdeck ") {
		t.Errorf("it shows an approval twice, or a command beside its button:\n%s", shown)
	}
	r.click("Review…", "Approve")
	r.AwaitText("1 thing needs attention")
	r.click("Open USB board")
	r.Find("Install the firmware")
}

func TestTheWelcomeInstallsAPieceAndComesOnlyOnce(t *testing.T) {
	r := newRig(t, windowtest.Options{Size: fyne.NewSize(900, 1100)})
	r.AwaitText("enable the AppIndicator extension")
	r.wantPreferred(session.Prefer("welcomed", true))
	r.click("Preview")
	r.AwaitText("+# The demo changes no file.")
	r.click("Install")
	r.Find("Remove")
	if open(t, "General").Shows("Welcome to AgentDeck") || !slices.Contains(r.Texts(), "Welcome to AgentDeck") {
		t.Error("the welcome is shown at the wrong time")
	}
}

func TestEachLook(t *testing.T) {
	windowtest.EachLook(t, func(t *testing.T, name string, o windowtest.Options) {
		r := newRig(t, o)
		r.Shot("welcome-" + name)
		r.Env.ShowTab(kit.Settings)
		r.Settle()
		r.click(r.Env.Tr("Review…"))
		r.Shot("settings-approval-" + name)
		r.Key(fyne.KeyEscape)
		r.click(r.Env.Tr("Health"))
		r.Shot("settings-health-" + name)
		r.click(r.Env.Tr("Review…"), r.Env.Tr("Approve"))
		r.Advance(10 * time.Second)
		for i, pane := range []string{"General", "Integrations", "Permissions", "Other machines", "USB board", "Notifications"} {
			r.click(r.Env.Phrase(pane))
			r.Shot(fmt.Sprint("settings-", i+1, "-", name))
		}
	})
}
