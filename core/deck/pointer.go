package deck

import (
	"image"
	"time"

	"agentdeck/core/screen"
	"agentdeck/core/session"
)

// SessionAt returns the session whose shape in the rail is at a pixel of the display, or nil.
func (s *Status) SessionAt(l Language, at image.Point, now time.Time) *session.Session {
	if !at.In(image.Rect(0, contentHeight, screen.Width, screen.Height)) {
		return nil
	}
	first, slots := s.railSlots(l, now)
	slot := at.X / slotWidth
	if slot >= min(slots, len(s.Sessions)) {
		return nil
	}
	return &s.Sessions[first+slot]
}

// BeyondRail counts the sessions for which the rail has no room.
func (s *Status) BeyondRail(l Language, now time.Time) int {
	_, slots := s.railSlots(l, now)
	return max(0, len(s.Sessions)-slots)
}

func (s *Status) railSlots(l Language, now time.Time) (first, slots int) {
	selected := sessionIndex(&s.Snapshot, s.view().session)
	c := canvas{Frame: new(screen.Frame), Language: l, snapshot: &s.Snapshot, now: now, still: true}
	return railSlots(c.railWords(selected), len(s.Sessions), selected)
}

// view is the one that is shown, but for an alert's kind.
func (s *Status) view() view {
	switch s.Page {
	case PageHome, PageAlert, PageActions, PageClose:
		return view{page: s.Page, session: s.Selected}
	}
	return view{page: s.Page}
}

// InMenu reports whether the page is one that closes by itself when no button is pressed.
func (s *Status) InMenu() bool { return s.Page != PageHome && s.Page != PageAlert }

// Pick shows a session that the person pointed at: its alert if it has one, and otherwise its HOME.
func (m Model) Pick(id string, s *session.Snapshot, now time.Time) Model {
	m = m.Select(id)
	m.leftAlerts = false
	if alertIndex(s, id) >= 0 {
		m.browsed = id
	} else {
		m.leftAlerts = len(s.Alerts) > 0
	}
	m.lastMotion = now
	picked, _ := m.pickView(s, now)
	m.show(picked, now)
	return m
}

// KeepMenu starts the timeout of a menu again, if one is open.
func (m Model) KeepMenu(now time.Time) Model {
	if m.menu.open() {
		m.lastMotion = now
	}
	return m
}
