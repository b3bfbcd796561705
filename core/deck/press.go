package deck

import (
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// HoldAfter is how long a button must be down to count as held.
const HoldAfter = 600 * time.Millisecond

const (
	// guardFor is the least time in which a person can have seen a change.
	guardFor = 300 * time.Millisecond
	// button4OffFor keeps one Ignore or Back too many from acting on HOME.
	button4OffFor = time.Second
	// button4StaleFor is how long after a page went by itself a press of button 4 may still be meant for it.
	button4StaleFor = time.Minute
	// stuckAfter is when a button's release is taken to have been lost.
	stuckAfter = 5 * time.Second
)

// press is a button that is down, bound to what it meant at that moment.
type press struct {
	at        time.Time
	view      view
	tap, hold action // nil once the press is spent
	// manual is set if only an edge may fire the hold, and never the deck's own timer.
	manual bool
}

func (p *press) down() bool { return !p.at.IsZero() }

// due is when the press next needs attention if the button stays down.
func (p *press) due() time.Time {
	if p.hold != nil && !p.manual {
		return p.at.Add(HoldAfter)
	}
	return p.at.Add(stuckAfter)
}

// Press applies a button's motion.
func (m Model) Press(e Edge, s *session.Snapshot, now time.Time) (Model, *session.Intent) {
	if !e.Button.Valid() {
		return m, nil
	}
	m.refresh(s, now)
	at := attention.Earliest(e.At, now)
	i := int(e.Button - 1)
	p := m.buttons[i]
	var act action
	var after press
	switch e.Motion {
	case Down:
		after = m.begin(e.Button, s, at, now)
		after.manual = !e.At.IsZero()
	case Held:
		after = p
		if p.hold != nil {
			act = p.hold
			after = press{at: p.at}
		}
	case Lost:
		after = p
		after.manual = true
	case Up:
		act = p.action(at.Sub(p.at))
	case Tap:
		p = m.begin(e.Button, s, at, now)
		act = p.action(0)
	case Hold:
		p = m.begin(e.Button, s, at, now)
		act = p.action(HoldAfter)
	case Cancel:
	}
	m.buttons[i] = after
	m.lastMotion = now
	if now.Before(m.button4OffUntil) {
		m.button4OffUntil = now.Add(button4OffFor)
	}
	return m.perform(act, p.view, s, now)
}

// begin binds a press that began at the given time to the view that is shown, or spends it and says why.
func (m *Model) begin(b Button, s *session.Snapshot, at, now time.Time) press {
	p := press{at: at, view: m.shown}
	sendsKeys := b == 4 && m.shown.page == PageHome
	switch {
	case at.Before(m.guardUntil):
		m.say(message.New("deck_page_changed", "Page just changed. Press again."), now)
	case sendsKeys && at.Before(m.button4StaleUntil):
		m.say(message.New("deck_home_now", "This is HOME now. Nothing sent."), now)
		m.button4StaleUntil = time.Time{}
		m.button4OffUntil = now.Add(button4OffFor)
	case sendsKeys && at.Before(m.button4OffUntil):
		m.say(message.New("deck_back_on_home", "Back on HOME. Wait a second."), now)
	default:
		g := pages[m.shown.page].buttons(m.shown, s)[b-1]
		p.tap = g.tap
		p.hold = g.hold
		m.notice = notice{}
		m.button4StaleUntil = time.Time{}
	}
	return p
}

// action is what a press of the given length does. Where a button has no hold, a slow press is a tap.
func (p *press) action(length time.Duration) action {
	switch {
	case length >= stuckAfter:
		return nil
	case length >= HoldAfter && p.hold != nil:
		return p.hold
	}
	return p.tap
}

// expire deals with a button that is still down when it is due: it fires the hold, or forgets the press.
func (m Model) expire(i int, s *session.Snapshot, now time.Time) (Model, *session.Intent) {
	p := m.buttons[i]
	length := now.Sub(p.at)
	if length < stuckAfter {
		m.buttons[i] = press{at: p.at}
		return m.perform(p.action(length), p.view, s, now)
	}
	m.buttons[i] = press{}
	if p.tap != nil {
		m.say(message.New("deck_held_too_long", "Held too long. Nothing done."), now)
	}
	return m, nil
}

func (m Model) perform(act action, v view, s *session.Snapshot, now time.Time) (Model, *session.Intent) {
	if act == nil {
		return m, nil
	}
	if v.session != "" && s.Find(v.session) == nil {
		m.say(message.New("deck_session_ended", "That session has ended"), now)
		return m, nil
	}
	pc := pressContext{Model: m, view: v, snapshot: s, now: now}
	act(&pc)
	after, _ := pc.pickView(s, now)
	pc.show(after, now)
	if pc.intent != nil && after == v {
		pc.lastIntent = now
	}
	return pc.Model, pc.intent
}
