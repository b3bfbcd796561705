package deck

import (
	"cmp"
	"slices"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
)

const (
	// doneFor is how long a done alert takes the deck.
	doneFor = 5 * time.Second
	// abandonAfter is how long a menu, or an alert that was stepped to, waits for a press.
	abandonAfter = 15 * time.Second
)

// Model is the deck's own state: the page, the selection and the buttons that
// are down. It is a value, and its zero value is ready to use.
type Model struct {
	// Still stops all animation.
	Still bool
	// Language is nil for English.
	Language Language

	selected         string // HOME's session
	position         int    // where that was in the list, for when it ends
	selectWhenListed string // the session to select as soon as it is listed
	browsed          string // the session whose alert the person stepped to
	// leftAlerts is set while the person has left the alerts for HOME.
	leftAlerts bool
	menu       menu
	notice     notice

	shown   view
	shownAt time.Time

	buttons           [4]press
	lastMotion        time.Time // the last motion of any button
	lastIntent        time.Time // the last intent for the view that is shown
	guardUntil        time.Time // presses are dropped
	button4OffUntil   time.Time // button 4 does nothing on HOME
	button4StaleUntil time.Time // the next press of button 4 on HOME may be meant for a view that has gone
}

// view is what a press belongs to.
type view struct {
	page    Page
	session string        // empty if there are none, or the menu is about none
	kind    session.State // of the alert
}

// Status joins the snapshot with what the deck shows of it.
func (m Model) Status(s *session.Snapshot) Status {
	m.keepSelection(s)
	v := m.shown
	if v.page != PageAlert && !m.menu.open() {
		v = view{page: PageHome, session: m.selected}
	}
	return Status{Version: StatusVersion, Page: v.page, Selected: cmp.Or(v.session, m.selected), Snapshot: *s}
}

// Select shows the session on HOME, now or as soon as it is listed.
func (m Model) Select(id string) Model {
	m.selectWhenListed = id
	m.browsed = ""
	m.menu = menu{}
	return m
}

// Advance brings the model up to date with the snapshot and the time. It must
// be called after every change to either, and again at next, unless that is zero.
// A button held long enough gives an intent.
func (m Model) Advance(s *session.Snapshot, now time.Time) (_ Model, in *session.Intent, next time.Time) {
	m.refresh(s, now)
	for i := range m.buttons {
		p := &m.buttons[i]
		if in == nil && p.down() && !now.Before(p.due()) {
			m, in = m.expire(i, s, now)
		}
	}
	next = m.refresh(s, now)
	for i := range m.buttons {
		p := &m.buttons[i]
		if p.down() {
			next = attention.Earliest(next, p.due())
		}
	}
	return m, in, next
}

// refresh follows changes that the person did not make with a press, and says
// when time alone will next change the view.
func (m *Model) refresh(s *session.Snapshot, now time.Time) (next time.Time) {
	v, next := m.pickView(s, now)
	if v == m.shown {
		return next
	}
	dismissed := m.dismissed(v, s, now)
	if m.shown.page != "" && !dismissed {
		m.guardUntil = now.Add(guardFor)
	}
	if m.shown.vanished(s) && !dismissed {
		m.button4StaleUntil = now.Add(button4StaleFor)
	}
	if v.page == PageAlert && !dismissed && !m.notice.failed {
		m.notice = notice{} // it would cover the alert, and seem to be about it
	}
	m.show(v, now)
	return next
}

// vanished reports whether v, which is being replaced, takes with it what button 4 meant there:
// Ignore, Back, or Continue for a session that has ended.
func (v view) vanished(s *session.Snapshot) bool {
	if v.page != PageHome {
		return v.page != ""
	}
	shown := s.Find(v.session)
	return v.session != "" && shown == nil
}

// dismissed reports whether next comes into view because the person has just
// focused or ignored an alert, rather than by itself.
func (m *Model) dismissed(next view, s *session.Snapshot, now time.Time) bool {
	justActed := now.Before(m.lastIntent.Add(guardFor))
	if m.shown.page != PageAlert || !justActed || m.shown.takesOver(s, now) {
		return false
	}
	a := next.alert(s)
	return a == nil || a.Since.Before(m.lastIntent)
}

func (m *Model) show(v view, now time.Time) {
	if v == m.shown {
		return
	}
	if v.page == PageHome && m.shown.page != PageHome && m.shown.page != "" {
		m.button4OffUntil = now.Add(button4OffFor)
	}
	m.shown = v
	m.shownAt = now
	m.lastIntent = time.Time{}
}

// pickView picks the view: an open menu, the alert that was stepped to, HOME if the person
// went there, the first alert that takes over, or HOME. until is when it lapses, if ever.
func (m *Model) pickView(s *session.Snapshot, now time.Time) (_ view, until time.Time) {
	m.keepSelection(s)
	abandoned := m.lastMotion.Add(abandonAfter)
	if now.Before(abandoned) {
		if m.menu.open() && (m.menu.session == "" || s.Find(m.menu.session) != nil) {
			return view{page: m.menu.page, session: m.menu.session}, abandoned
		}
		if i := alertIndex(s, m.browsed); i >= 0 {
			m.menu = menu{}
			return alertView(&s.Alerts[i]), abandoned
		}
		if m.leftAlerts {
			m.menu = menu{}
			return view{page: PageHome, session: m.selected}, abandoned
		}
	}
	m.menu = menu{}
	m.browsed = ""
	m.leftAlerts = false
	for i := range s.Alerts {
		if ok, until := takesOver(&s.Alerts[i], now); ok {
			return alertView(&s.Alerts[i]), until
		}
	}
	return view{page: PageHome, session: m.selected}, time.Time{}
}

// keepSelection passes the selection to a neighbour when its session ends.
func (m *Model) keepSelection(s *session.Snapshot) {
	if sessionIndex(s, m.selectWhenListed) >= 0 {
		m.selected = m.selectWhenListed
		m.selectWhenListed = ""
	}
	i := sessionIndex(s, m.selected)
	switch {
	case i >= 0:
		m.position = i
	case len(s.Sessions) == 0:
		m.selected = ""
		m.position = 0
	default:
		m.position = min(m.position, len(s.Sessions)-1)
		m.selected = s.Sessions[m.position].ID
	}
}

// takesOver reports whether a takes over HOME, and when it will stop by itself, if ever.
func takesOver(a *session.Alert, now time.Time) (ok bool, until time.Time) {
	if a.Kind != session.Done {
		return !a.Hushed, until
	}
	if !session.Ahead(a.Ring, now) {
		until = a.Ring.Add(doneFor)
	}
	return !a.Hushed && now.Before(until), until
}

func alertView(a *session.Alert) view { return view{page: PageAlert, session: a.Session, kind: a.Kind} }

// alert returns the alert that v shows, or nil if that has ended.
func (v view) alert(s *session.Snapshot) *session.Alert {
	if i := alertIndex(s, v.session); i >= 0 && alertView(&s.Alerts[i]) == v {
		return &s.Alerts[i]
	}
	return nil
}

func (v view) takesOver(s *session.Snapshot, now time.Time) bool {
	a := v.alert(s)
	if a == nil {
		return false
	}
	ok, _ := takesOver(a, now)
	return ok
}

func alertIndex(s *session.Snapshot, id string) int {
	return slices.IndexFunc(s.Alerts, func(a session.Alert) bool { return a.Session == id })
}

func sessionIndex(s *session.Snapshot, id string) int {
	for i := range s.Sessions { // slices.IndexFunc would copy each session
		if s.Sessions[i].ID == id {
			return i
		}
	}
	return -1
}
