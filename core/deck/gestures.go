package deck

import (
	"time"

	"agentdeck/core/message"
	"agentdeck/core/screen"
	"agentdeck/core/session"
)

// gesture is what one button does on one page, and how the legend shows it.
type gesture struct {
	tap, hold      action
	icon, holdIcon screen.Icon
	caption        Caption
}

// layout has the gestures of buttons 1 to 4.
type layout [4]gesture

var (
	homeLayout = layout{
		{tap: stepSession(-1), icon: iconUp, caption: Caption{Tap: KeyPrevious}},
		{tap: stepSession(+1), icon: iconDown, caption: Caption{Tap: KeyNext}},
		{tap: openActions, icon: iconMenu, hold: focus, holdIcon: iconFocus, caption: Caption{Tap: KeyActions, Hold: KeyFocus}},
		{tap: continueTurn, icon: iconPlay, hold: interrupt, holdIcon: iconStop, caption: Caption{Tap: KeyContinue, Hold: KeyInterrupt}},
	}
	alertLayout = layout{
		{tap: stepAlert(-1), icon: iconUp, hold: goHome, holdIcon: iconHome, caption: Caption{Tap: KeyPreviousAlert, Hold: KeyHome}},
		{tap: stepAlert(+1), icon: iconDown, hold: goHome, holdIcon: iconHome, caption: Caption{Tap: KeyNextAlert, Hold: KeyHome}},
		{tap: focus, icon: iconFocus, caption: Caption{Tap: KeyFocus}},
		{tap: ignore, icon: iconIgnore, caption: Caption{Tap: KeyIgnore}, hold: refuse(message.New("deck_interrupt_from_home", "To interrupt, hold 1 for HOME"))},
	}
	menuLayout = layout{
		{tap: inMenu(stepItem(-1)), icon: iconUp, caption: Caption{Tap: KeyPrevious}},
		{tap: inMenu(stepItem(+1)), icon: iconDown, caption: Caption{Tap: KeyNext}},
		{tap: inMenu(chooseItem), icon: iconChoose, caption: Caption{Tap: KeyChoose}},
		{tap: inMenu(back), icon: iconBack, caption: Caption{Tap: KeyBack}},
	}
	emptyLayout = layout{
		{tap: openNew, icon: iconNew, caption: Caption{Tap: KeyNew}},
		{tap: openResume, icon: iconResume, caption: Caption{Tap: KeyResume}},
		{tap: openDemo, icon: iconPlay, caption: Caption{Tap: KeyDemo}},
		noAgents,
	}
	emptyLostLayout = layout{emptyLayout[0], emptyLayout[1], {tap: openLost, icon: iconMenu, caption: Caption{Tap: KeyLost}}, noAgents}
	emptyDemoLayout = layout{noAgents, noAgents, noAgents, noAgents}

	noAgents = gesture{tap: refuse(message.New("deck_no_agents", "No agents yet"))}
)

func alertButtons(v view, s *session.Snapshot) *layout {
	if !s.ResetOf(s.Find(v.session)).IsZero() {
		return &limitAlertLayout
	}
	return &alertLayout
}

func menuButtons(view, *session.Snapshot) *layout { return &menuLayout }

func homeButtons(v view, s *session.Snapshot) *layout {
	switch {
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
type action func(*pressContext)

// pressContext is what an action works on: the model, and what the press was made on.
type pressContext struct {
	Model
	view     view // as it was at button-down
	snapshot *session.Snapshot
	now      time.Time
	intent   *session.Intent
}

// request gives an intent, and shows the notice until [Model.Finish].
func (pc *pressContext) request(in session.Intent, meanwhile message.Message) {
	pc.intent = &in
	pc.notice = notice{message: meanwhile, until: pc.now.Add(pendingFor)}
}

// requestForSession is request for the session that was shown.
func (pc *pressContext) requestForSession(op session.Op, meanwhile message.Message) {
	pc.request(session.Intent{Op: op, Target: pc.view.session}, meanwhile)
}

// step moves i around a list of n, and says so if that leads nowhere.
func (pc *pressContext) step(i, by, n int, alone message.Message) int {
	if n == 1 {
		pc.say(alone, pc.now)
	}
	return (i + by + n) % n
}

func refuse(why message.Message) action {
	return func(pc *pressContext) { pc.say(why, pc.now) }
}

func stepSession(by int) action {
	return func(pc *pressContext) {
		all := pc.snapshot.Sessions
		i := pc.step(sessionIndex(pc.snapshot, pc.view.session), by, len(all), message.New("deck_no_other_session", "No other session"))
		pc.selected = all[i].ID
		pc.selectWhenListed = ""
	}
}

func stepAlert(by int) action {
	return func(pc *pressContext) {
		if pc.view.alert(pc.snapshot) == nil {
			pc.say(message.New("deck_alert_ended", "That alert has ended"), pc.now)
			return
		}
		all := pc.snapshot.Alerts
		i := pc.step(alertIndex(pc.snapshot, pc.view.session), by, len(all), message.New("deck_no_other_alert", "No other alert"))
		pc.browsed = all[i].Session
	}
}

// goHome leaves the alerts standing.
func goHome(pc *pressContext) {
	pc.browsed = ""
	pc.leftAlerts = true
}

func ignore(pc *pressContext) {
	if pc.view.alert(pc.snapshot) == nil {
		pc.say(message.New("deck_alert_ended", "That alert has ended"), pc.now)
		return
	}
	pc.requestForSession(session.OpIgnore, message.New("deck_ignoring", "Ignoring…"))
}

func focus(pc *pressContext) {
	pc.requestForSession(session.OpFocus, message.New("deck_focusing", "Focusing…"))
}
func openDemo(pc *pressContext) {
	pc.requestForSession(session.OpDemo, message.New("deck_opening_demo", "Opening demo…"))
}
