package deck

import (
	"time"

	"agentdeck/core/screen"
	"agentdeck/core/session"
)

// gesture is what one button does on one page, and how the legend shows it.
type gesture struct {
	tap, hold      action
	icon, holdIcon screen.Icon
}

// layout has the gestures of buttons 1 to 4.
type layout [4]gesture

var (
	homeLayout = layout{
		{tap: stepSession(-1), icon: iconUp},
		{tap: stepSession(+1), icon: iconDown},
		{tap: openActions, icon: iconMenu, hold: focus, holdIcon: iconFocus},
		{tap: resumeTurn, icon: iconPlay, hold: interrupt, holdIcon: iconStop},
	}
	alertLayout = layout{
		{tap: stepAlert(-1), icon: iconUp, hold: goHome, holdIcon: iconHome},
		{tap: stepAlert(+1), icon: iconDown, hold: goHome, holdIcon: iconHome},
		{tap: focus, icon: iconFocus},
		{tap: ignore, icon: iconIgnore, hold: refuse("To interrupt, hold 1 for HOME")},
	}
	menuLayout = layout{
		{tap: inMenu(stepItem(-1)), icon: iconUp},
		{tap: inMenu(stepItem(+1)), icon: iconDown},
		{tap: inMenu(chooseItem), icon: iconChoose},
		{tap: inMenu(back), icon: iconBack},
	}
	emptyLayout     = layout{{tap: openNew, icon: iconNew}, {tap: openResume, icon: iconResume}, {tap: openDemo, icon: iconPlay}, noAgents}
	emptyLostLayout = layout{emptyLayout[0], emptyLayout[1], {tap: openLost, icon: iconMenu}, noAgents}
	emptyDemoLayout = layout{noAgents, noAgents, noAgents, noAgents}

	noAgents = gesture{tap: refuse("No agents yet")}
)

func (v view) gestures(s *session.Snapshot) *layout {
	switch {
	case v.page == PageAlert:
		return &alertLayout
	case v.page != PageHome:
		return &menuLayout
	case v.session != "":
		return &homeLayout
	case s.Demo:
		return &emptyDemoLayout
	case s.Lost > 0:
		return &emptyLostLayout
	}
	return &emptyLayout
}

// action carries out a press. It must change the view, ask for something or say why not.
type action func(*turn)

// turn is the model while a press changes it.
type turn struct {
	Model
	view     view // as it was at button-down
	snapshot *session.Snapshot
	now      time.Time
	intent   *session.Intent
}

// ask gives an intent for the session that was shown, and says so until [Model.Finish].
func (t *turn) ask(op session.Op, meanwhile string) {
	t.intent = &session.Intent{Op: op, Target: t.view.session}
	t.notice = notice{text: meanwhile, until: t.now.Add(pendingFor)}
}

// step moves i around a list of n, and says so if that leads nowhere.
func (t *turn) step(i, by, n int, alone string) int {
	if n == 1 {
		t.say(alone, t.now)
	}
	return (i + by + n) % n
}

func refuse(why string) action {
	return func(t *turn) { t.say(why, t.now) }
}

func stepSession(by int) action {
	return func(t *turn) {
		all := t.snapshot.Sessions
		i := t.step(sessionIndex(t.snapshot, t.view.session), by, len(all), "No other session")
		t.selected, t.wanted = all[i].ID, ""
	}
}

func stepAlert(by int) action {
	return func(t *turn) {
		if all := t.snapshot.Alerts; t.alertStands() {
			i := t.step(alertIndex(t.snapshot, t.view.session), by, len(all), "No other alert")
			t.browsed = all[i].Session
		}
	}
}

// goHome leaves the alerts standing.
func goHome(t *turn) { t.browsed, t.alertsWait = "", true }

// alertStands reports whether the alert that was shown is still there, and says so if not.
func (t *turn) alertStands() bool {
	stands := t.view.alert(t.snapshot) != nil
	if !stands {
		t.say("That alert has ended", t.now)
	}
	return stands
}

func ignore(t *turn) {
	if t.alertStands() {
		t.ask(session.OpIgnore, "Ignoring…")
	}
}

func focus(t *turn)    { t.ask(session.OpFocus, "Focusing…") }
func openDemo(t *turn) { t.ask(session.OpDemo, "Opening demo…") }
