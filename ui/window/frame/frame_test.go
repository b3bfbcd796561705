//go:build !darwin || cgo

package frame_test

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/window/frame"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/window/windowtest"
)

// sign is a screen that only says what it is.
type sign struct{ text *kit.Text }

func (s sign) Content() fyne.CanvasObject { return s.text }

func (sign) Update() {}

func signed(text string) kit.NewScreen {
	return func(*kit.Env) kit.Screen { return sign{kit.NewText(text, kit.Body)} }
}

func open(t *testing.T, status deck.Status) *windowtest.Window {
	t.Helper()
	screens := frame.Screens{Sessions: signed("the list"), Today: signed("the day"), New: signed("the form"), Peek: signed}
	return windowtest.Open(t, windowtest.Options{Screens: screens, Status: status})
}

func TestKeysSayWhatTheyDoOnEachPage(t *testing.T) {
	w := open(t, windowtest.StatusOf(windowtest.Agent("a-1", "work", session.Idle, 1)))
	w.AwaitText("Ctrl+Alt+J goes to a waiting agent")
	if !w.Shows("Continue") || w.Shows("Hold: Stop") {
		t.Errorf("an agent at rest is offered %q", w.Texts())
	}
	running := windowtest.Agent("a-1", "work", session.Running, 1)
	w.Show(windowtest.StatusOf(running))
	w.AwaitText("Send “Continue” Hold: Stop")
	running.Can = nil
	w.Show(windowtest.StatusOf(running))
	w.AwaitText("Send “Continue” Not available")
	w.Show(windowtest.StatusOf(windowtest.Crowd(6)...))
	w.AwaitText("4 alerts: Needs you 2 · Done 2")
	w.AwaitText("Bottom row: an icon for each session")
	w.Show(windowtest.StatusOf(windowtest.Crowd(60)...))
	w.AwaitText("An icon for each session, and 52 more")
	w.Point(w.Find("Ignore alert"))
	w.Advance(kit.TipDelay)
	w.AwaitText("nothing is denied")
	w.Leave()
	if w.Shows("nothing is denied") {
		t.Error("the tooltip outlasts the pointer")
	}
}

func TestAMenuIsKeptOpenOnlyWhileThePointerIsInTheWindow(t *testing.T) {
	status := windowtest.StatusOf()
	status.Page = deck.PageNew
	w := open(t, status)
	var kept atomic.Int32
	windowtest.Handle(w.Client, protocol.KeepMenu, func(none protocol.None) (protocol.None, error) {
		kept.Add(1)
		return none, nil
	})
	w.Advance(10 * time.Second)
	away := kept.Load()
	w.Point(fyne.NewPos(5, 5))
	w.Advance(10 * time.Second)
	if away != 0 || kept.Load() < 2 {
		t.Errorf("it was kept %d times with the pointer away, and %d in all", away, kept.Load())
	}
}

func TestShortcutsLeadToEachScreenAndEscapeLeadsBack(t *testing.T) {
	w := open(t, windowtest.StatusOf())
	w.Shortcut(fyne.Key2)
	w.AwaitText("the day")
	w.Shortcut(fyne.KeyN)
	w.AwaitText("the form")
	w.Key(fyne.KeyEscape)
	w.AwaitText("the day")
}

func TestAFoldedWindowUnfoldsForAQuestionAndFoldsAgain(t *testing.T) {
	status := windowtest.StatusOf(windowtest.Crowd(6)...)
	status.Prefs.Folded = true
	w := open(t, status)
	folded := w.Env.Window.Canvas().Size()
	w.Shot("folded")
	targets := make(chan string, 1)
	defer close(targets)
	windowtest.Handle(w.Client, protocol.AwaitWindow, func(protocol.None) (string, error) { return <-targets, nil })
	w.Frame.FollowFocus()
	targets <- "ada-2"
	w.AwaitText("ada-2")
	unfolded := w.Env.Window.Canvas().Size()
	w.Key(fyne.KeyEscape)
	if now := w.Env.Window.Canvas().Size(); unfolded.Height < 2*folded.Height || now != folded || w.Shows("the list") {
		t.Errorf("it went from %v to %v and %v, and shows %q", folded, unfolded, now, w.Texts())
	}
}

func TestOnlyASizeThatThePersonGaveIsKept(t *testing.T) {
	w := open(t, windowtest.StatusOf())
	w.Advance(time.Minute)
	w.Env.Window.Resize(fyne.NewSize(900, 800))
	w.Advance(time.Minute)
	want := []session.Intent{{Op: session.OpPrefer, Preference: session.Preference{Key: "window_size", JSON: `{"x":900,"y":800}`}}}
	if got := w.Client.Intents(); !slices.Equal(got, want) {
		t.Errorf("it asked for %v", got)
	}
}

func TestTheFooterShowsLimitsAndAPauseThatCanBeEnded(t *testing.T) {
	status := windowtest.StatusOf(windowtest.Crowd(6)...)
	status.Prefs.PausedUntil = windowtest.Start().Add(time.Hour)
	w := open(t, status)
	w.AwaitText("ada: 82% of its 5 h limit, resets 16:00")
	w.AwaitText("Notifications paused until 15:30")
	w.Tap("End the pause")
	w.Advance(2 * time.Hour)
	if got := w.Client.Intents(); len(got) != 1 || got[0].Op != session.OpPause || w.Shows("82%") {
		t.Errorf("it asked for %v, and after the reset shows %q", got, w.Texts())
	}
}

func TestAChangeOfLanguageKeepsTheScreen(t *testing.T) {
	status := windowtest.StatusOf()
	w := open(t, status)
	w.Tap("Today")
	status.Prefs.Language = "zh"
	w.Show(status)
	w.AwaitText("试用演示")
	w.AwaitText("the day")
}
