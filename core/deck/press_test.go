package deck_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

const ms = time.Millisecond

func (r *rig) shows(t *testing.T, page deck.Page, id string) *rig {
	t.Helper()
	if got := r.model.Status(&r.Snapshot); got.Page != page || got.Selected != id {
		t.Fatalf("the deck shows %s of %q, want %s of %q", got.Page, got.Selected, page, id)
	}
	return r
}

func (r *rig) asked(t *testing.T, want ...session.Intent) *rig {
	t.Helper()
	if !slices.Equal(r.intents, want) {
		t.Fatalf("the intents are %v, want %v", r.intents, want)
	}
	return r
}

// says checks the notice against the picture of the same words as an intent's result.
func (r *rig) says(t *testing.T, text string) *rig {
	t.Helper()
	want := *r
	want.model = r.model.Finish(session.Intent{}, session.Result{Message: message.Plain(text)}, nil, r.now)
	if r.frame() != want.frame() {
		t.Fatalf("the deck does not say %q:\n%s", text, r.frame())
	}
	return r
}

func focusOn(id string) session.Intent { return session.Intent{Op: session.OpFocus, Target: id} }
func ignore(id string) session.Intent  { return session.Intent{Op: session.OpIgnore, Target: id} }

func dropFirstAlert(r *rig)   { r.Alerts = r.Alerts[1:] }
func dropFirstSession(r *rig) { r.Sessions = r.Sessions[1:] }

// blocked has shown an alert for long enough to take presses.
func blocked() *rig { return trio().alert("codex-1", session.NeedsApproval).wait(time.Second) }

func TestButtonsOneAndTwoGoRoundTheSessions(t *testing.T) {
	trio().shows(t, deck.PageHome, "claude-1").
		tap(2).shows(t, deck.PageHome, "codex-1").
		tap(1).tap(1).shows(t, deck.PageHome, "pi-1").
		tap(2).shows(t, deck.PageHome, "claude-1").asked(t)
}

func TestActionsOffersFocusAndBack(t *testing.T) {
	trio().tap(3).shows(t, deck.PageActions, "claude-1").
		tap(4).shows(t, deck.PageHome, "claude-1").asked(t).
		tap(3).tap(3).shows(t, deck.PageHome, "claude-1").asked(t, focusOn("claude-1"))
}

func TestHoldFiresOnceWhileTheButtonIsStillDown(t *testing.T) {
	trio().press(3, deck.Down).wait(599*ms).asked(t).
		wait(ms).asked(t, focusOn("claude-1")).
		wait(time.Second).press(3, deck.Up).asked(t, focusOn("claude-1")).shows(t, deck.PageHome, "claude-1")
}

func TestReleaseDecidesByLengthIfAdvanceIsLate(t *testing.T) {
	trio().press(3, deck.Down).wait(599*ms).press(3, deck.Up).shows(t, deck.PageActions, "claude-1").asked(t)
	r := trio().press(3, deck.Down)
	r.now = r.now.Add(600 * ms)
	r.press(3, deck.Up).asked(t, focusOn("claude-1"))
}

func TestSlowPressIsATapWhereThereIsNoHold(t *testing.T) {
	blocked().press(3, deck.Down).wait(2*time.Second).asked(t).press(3, deck.Up).asked(t, focusOn("codex-1"))
	blocked().press(3, deck.Hold).asked(t, focusOn("codex-1"))
}

func TestMotionsThatAreNoPressDoNothing(t *testing.T) {
	trio().press(3, deck.Down).press(3, deck.Cancel).wait(time.Second).press(3, deck.Up).
		press(0, deck.Tap).press(5, deck.Tap).press(2, "wiggle").
		asked(t).shows(t, deck.PageHome, "claude-1")
}

func TestButtonThatNeverComesUpIsForgotten(t *testing.T) {
	r := blocked().press(3, deck.Down).wait(5*time.Second).says(t, "Held too long. Nothing done.").wait(time.Minute)
	if untouched := blocked().wait(65 * time.Second); r.frame() != untouched.frame() || !r.next.IsZero() {
		t.Errorf("the button is still down, with a wake at %v:\n%s", r.next, r.frame())
	}
	r.press(3, deck.Up).asked(t).tap(4).asked(t, ignore("codex-1"))
}

func TestPressBelongsToWhatWasShownAtButtonDown(t *testing.T) {
	trio().press(3, deck.Down).alert("pi-1", session.NeedsInput).wait(time.Second).asked(t, focusOn("claude-1"))
	trio().press(4, deck.Down).alert("pi-1", session.NeedsInput).wait(400*ms).press(4, deck.Up).asked(t, on(session.OpContinue))
	blocked().alert("pi-1", session.Error).press(4, deck.Down).change(dropFirstAlert).wait(400*ms).
		press(4, deck.Up).asked(t).says(t, "That alert has ended")
	trio().press(3, deck.Down).change(dropFirstSession).wait(600*ms).asked(t).says(t, "That session has ended")
	trio().tap(3).press(3, deck.Down).tap(4).press(3, deck.Up).asked(t).says(t, "That menu has closed")
}

func TestPressJustAfterAChangeIsDropped(t *testing.T) {
	changes := map[string]func() *rig{
		"an alert comes":  func() *rig { return trio().alert("pi-1", session.Error) },
		"an alert goes":   func() *rig { return blocked().change(dropFirstAlert) },
		"its kind shifts": func() *rig { return blocked().change(func(r *rig) { r.Alerts[0].Kind = session.NeedsInput }) },
		"a session ends":  func() *rig { return trio().change(dropFirstSession) },
		"a far focus":     func() *rig { return trio().change(func(r *rig) { r.model = r.model.Select("pi-1") }) },
	}
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			change().wait(299*ms).press(3, deck.Hold).asked(t).says(t, "Page just changed. Press again.")
			change().wait(299*ms).press(3, deck.Down).wait(time.Second).press(3, deck.Up).asked(t)
			if r := change().wait(300*ms).press(3, deck.Hold); len(r.intents) != 1 {
				t.Errorf("after 300 ms the intents are %v, want one", r.intents)
			}
		})
	}
}

func TestAlertsCanBeIgnoredInQuickSuccession(t *testing.T) {
	blocked().alert("pi-1", session.Error).wait(time.Second).tap(4).change(dropFirstAlert).wait(100*ms).
		tap(4).asked(t, ignore("codex-1"), ignore("pi-1"))
}

func TestAlertThatArrivesDuringAnIgnoreIsGuarded(t *testing.T) {
	blocked().tap(4).change(func(r *rig) {
		r.Alerts = []session.Alert{{Session: "pi-1", Kind: session.NeedsApproval, Since: r.now}}
	}).wait(100*ms).tap(4).asked(t, ignore("codex-1"))
}

func TestButtonFourRestsUntilASecondPassesWithNoPress(t *testing.T) {
	for _, r := range []*rig{trio().tap(3).tap(4), blocked().tap(4).change(dropFirstAlert)} {
		for range 3 {
			r.wait(999*ms).tap(4).says(t, "Back on HOME. Wait a second.")
		}
		r.wait(time.Second).tap(4).says(t, "Continuing…")
	}
}

func TestEveryPressShowsSomething(t *testing.T) {
	for name, scene := range scenes() {
		for b := deck.Button(1); b.Valid(); b++ {
			for _, motion := range []deck.Motion{deck.Down, deck.Tap, deck.Hold} {
				r := *scene
				if before := r.wait(12 * time.Second).frame(); r.press(b, motion).frame() == before {
					t.Errorf("%s: %s of button %d shows nothing", name, motion, b)
				}
			}
		}
	}
}

func TestResultShowsAndThenGoes(t *testing.T) {
	r := trio().press(3, deck.Hold).says(t, "Focusing…").finish("", errors.New("the pane is gone"))
	if r.wait(4*time.Second).frame() == trio().wait(4*time.Second).frame() {
		t.Error("the failure went before it could be read")
	}
	if r.wait(time.Second).frame() != trio().wait(5*time.Second).frame() {
		t.Errorf("the failure stays:\n%s", r.frame())
	}
}

func TestEmptyPageOffersTheDemoExceptInTheDemo(t *testing.T) {
	newRig().shows(t, deck.PageHome, "").tap(3).asked(t, session.Intent{Op: session.OpDemo})
	newRig().change(func(r *rig) { r.Demo = true }).tap(3).asked(t)
}

func TestALatePressOfButtonFourNeverPromptsAnAgent(t *testing.T) {
	gone := map[string]func() *rig{
		"an alert ends":         func() *rig { return blocked().change(dropFirstAlert) },
		"a done alert lapses":   func() *rig { return trio().alert("pi-1", session.Done).wait(5 * time.Second) },
		"a menu is abandoned":   func() *rig { return trio().tap(3).wait(15 * time.Second) },
		"the shown agent exits": func() *rig { return trio().change(dropFirstSession) },
	}
	for name, scene := range gone {
		t.Run(name, func(t *testing.T) {
			for _, delay := range []time.Duration{400 * ms, 1200 * ms, 5 * time.Second, 59 * time.Second} {
				scene().wait(delay).press(4, deck.Hold).asked(t)
				r := scene().wait(delay).tap(4).asked(t).says(t, "This is HOME now. Nothing sent.")
				r.wait(300 * ms).tap(4).asked(t)
				if r.wait(time.Second).tap(4); len(r.intents) != 1 {
					t.Errorf("after %v and the notice, a press gives %v, want one intent", delay, r.intents)
				}
			}
		})
	}
	blocked().change(dropFirstAlert).wait(2*time.Second).tap(2).tap(1).tap(4).asked(t, on(session.OpContinue))
}

// timed sends a motion of button 4 that happened the given time ago.
func (r *rig) timed(motion deck.Motion, ago time.Duration) *rig {
	var in *session.Intent
	r.model, in = r.model.Press(deck.Edge{Button: 4, Motion: motion, At: r.now.Add(-ago)}, &r.Snapshot, r.now)
	r.keep(in)
	return r.advance()
}

func TestADelayChangesNothingInAPressThatItsSenderTimed(t *testing.T) {
	interrupt := on(session.OpInterrupt)
	trio().timed(deck.Down, 2*time.Second).timed(deck.Held, 1400*ms).asked(t, interrupt).
		timed(deck.Up, time.Second).asked(t, interrupt)
	trio().timed(deck.Down, 2*time.Second).timed(deck.Up, time.Second).asked(t, interrupt)
	trio().timed(deck.Down, 0).wait(2*time.Second).asked(t).timed(deck.Up, 1900*ms).asked(t, on(session.OpContinue))
	blocked().timed(deck.Down, 2*time.Second).timed(deck.Up, 1900*ms).asked(t) // it was meant for HOME
	trio().timed(deck.Down, time.Minute).timed(deck.Up, time.Minute-100*ms).asked(t)
}

func TestAButtonWhoseSenderHasGoneFiresNoHoldByItself(t *testing.T) {
	trio().press(4, deck.Down).press(4, deck.Lost).wait(time.Minute).asked(t)
	trio().press(4, deck.Down).press(4, deck.Lost).wait(100*ms).press(4, deck.Up).asked(t, on(session.OpContinue))
	trio().press(4, deck.Down).press(4, deck.Lost).wait(time.Second).press(4, deck.Up).asked(t, on(session.OpInterrupt))
}

func TestAnAlertNeverKeepsInterruptOutOfReach(t *testing.T) {
	blocked().press(4, deck.Hold).asked(t).says(t, "To interrupt, hold 1 for HOME").shows(t, deck.PageAlert, "codex-1")
	blocked().press(4, deck.Down).wait(time.Second).press(4, deck.Up).asked(t)
	for _, b := range []deck.Button{1, 2} {
		blocked().press(b, deck.Hold).shows(t, deck.PageHome, "claude-1").
			wait(time.Second).alert("pi-1", session.Error).press(4, deck.Hold).asked(t, on(session.OpInterrupt)).
			wait(14*time.Second).shows(t, deck.PageHome, "claude-1").
			wait(time.Second).shows(t, deck.PageAlert, "codex-1")
	}
}
