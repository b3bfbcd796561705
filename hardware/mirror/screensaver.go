package mirror

import (
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/hardware/wire"
)

// screenSaver dims and blanks an idle panel, whose pixels wear with the hours that they are lit.
type screenSaver struct {
	active time.Time // when something last ran, waited, alerted or was pressed
	busy   bool      // something runs or waits now
	alerts []session.Alert
}

func (s *screenSaver) observe(snap *session.Snapshot, now time.Time) {
	busy := slices.ContainsFunc(snap.Sessions, func(x session.Session) bool {
		return x.State == session.Running || x.State.Blocked()
	})
	// Only a new alert counts: an unread one may stay all night.
	if busy || s.busy || slices.ContainsFunc(snap.Alerts, s.isNew) {
		s.active = now
	}
	s.busy = busy
	s.alerts = snap.Alerts
}

func (s *screenSaver) isNew(a session.Alert) bool {
	return !slices.ContainsFunc(s.alerts, func(old session.Alert) bool {
		return old.Session == a.Session && old.Kind == a.Kind && old.Since.Equal(a.Since)
	})
}

// press notes a press, and reports whether the panel was dim or blank.
func (s *screenSaver) press(set Settings, now time.Time) bool {
	wasIdle := s.idle(set.DimAfter, now) || s.idle(set.BlankAfter, now)
	s.active = now
	return wasIdle
}

func (s *screenSaver) idle(limit time.Duration, now time.Time) bool {
	return limit > 0 && !s.busy && now.Sub(s.active) >= limit
}

// panel returns how the display is to be driven now.
func (s *screenSaver) panel(set Settings, now time.Time) wire.Panel {
	p := wire.Panel{Contrast: set.Contrast, Lit: !s.idle(set.BlankAfter, now), Flip: set.Flip, Controller: set.Controller}
	if s.idle(set.DimAfter, now) {
		p.Contrast = 1 // some modules show nothing at 0
	}
	return p
}
