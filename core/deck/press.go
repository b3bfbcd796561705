package deck

import (
	"time"

	"agentdeck/core/session"
)

// HoldAfter is how long a button must be down to count as held.
const HoldAfter = 600 * time.Millisecond

const (
	// guardFor is the least time in which a person can have seen a change.
	guardFor = 300 * time.Millisecond
	// inertFor keeps one Ignore or Back too many from acting on HOME.
	inertFor = time.Second
	// lateFor is how long after a page went by itself a press of button 4 may still be meant for it.
	lateFor = time.Minute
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
	m.settle(s, now)
	at := sooner(e.At, now)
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
			act, after = p.hold, press{at: p.at}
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
	m.touched = now
	if now.Before(m.inertUntil) {
		m.inertUntil = now.Add(inertFor)
	}
	return m.perform(act, p.view, s, now)
}

// begin binds a press that began at the given time to the view that is shown, or spends it and says why.
func (m *Model) begin(b Button, s *session.Snapshot, at, now time.Time) press {
	p := press{at: at, view: m.shown}
	controls := b == 4 && m.shown.page == PageHome
	switch {
	case at.Before(m.guardUntil):
		m.say("Page just changed. Press again.", now)
	case controls && at.Before(m.lateUntil):
		m.say("This is HOME now. Nothing sent.", now)
		m.lateUntil, m.inertUntil = time.Time{}, now.Add(inertFor)
	case controls && at.Before(m.inertUntil):
		m.say("Back on HOME. Wait a second.", now)
	default:
		g := &m.shown.gestures(s)[b-1]
		p.tap, p.hold = g.tap, g.hold
		m.notice, m.lateUntil = notice{}, time.Time{}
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
	if length := now.Sub(p.at); length < stuckAfter {
		m.buttons[i] = press{at: p.at}
		return m.perform(p.action(length), p.view, s, now)
	}
	m.buttons[i] = press{}
	if p.tap != nil {
		m.say("Held too long. Nothing done.", now)
	}
	return m, nil
}

func (m Model) perform(act action, v view, s *session.Snapshot, now time.Time) (Model, *session.Intent) {
	if act == nil {
		return m, nil
	}
	if v.session != "" && s.Find(v.session) == nil {
		m.say("That session has ended", now)
		return m, nil
	}
	t := turn{Model: m, view: v, snapshot: s, now: now}
	act(&t)
	after, _ := t.choose(s, now)
	t.show(after, now)
	if t.intent != nil && after == v {
		t.acted = now
	}
	return t.Model, t.intent
}
