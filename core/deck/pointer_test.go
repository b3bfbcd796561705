package deck_test

import (
	"image"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/language"
)

func (r *rig) pointAt(t *testing.T, x, y int) *rig {
	t.Helper()
	status := r.model.Status(&r.Snapshot)
	if s := status.SessionAt(language.English, image.Pt(x, y), r.now); s != nil {
		r.model = r.model.Pick(s.ID, &r.Snapshot, r.now)
	}
	return r.advance()
}

func TestAClickOnTheRailShowsThatSessionOrItsAlert(t *testing.T) {
	blocked().
		pointAt(t, 31, 20).shows(t, deck.PageAlert, "codex-1").
		pointAt(t, 60, 59).shows(t, deck.PageAlert, "codex-1").
		pointAt(t, 31, 59).shows(t, deck.PageHome, "pi-1").
		pointAt(t, 19, 59).shows(t, deck.PageAlert, "codex-1").
		pointAt(t, 7, 59).wait(time.Minute).shows(t, deck.PageAlert, "codex-1").asked(t)
}

func TestAKeptMenuStaysOpenAndThenCloses(t *testing.T) {
	r := trio().tap(3)
	for range 3 {
		r.wait(10 * time.Second)
		r.model = r.model.KeepMenu(r.now)
	}
	r.shows(t, deck.PageActions, "claude-1").wait(time.Minute).shows(t, deck.PageHome, "claude-1")
}

func TestCaptionsFollowThePage(t *testing.T) {
	for want, r := range map[deck.Caption]*rig{
		{Tap: deck.KeyContinue, Hold: deck.KeyInterrupt}: trio(),
		{Tap: deck.KeyIgnore}:                            blocked(),
		{Tap: deck.KeyBack}:                              trio().tap(3),
	} {
		status := r.model.Status(&r.Snapshot)
		if got := status.Captions()[3]; got.Tap != want.Tap || got.Hold != want.Hold {
			t.Errorf("on %s, button 4 has %v, want %v", status.Page, got, want)
		}
	}
}
