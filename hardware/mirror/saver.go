package mirror

import (
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/hardware/wire"
)

// saver spares the panel, whose pixels wear with the hours that they are lit.
type saver struct {
	active time.Time // when something last ran, waited, alerted or was pressed
	busy   bool      // something runs or waits now
	alerts []session.Alert
}

func (s *saver) observe(snap *session.Snapshot, now time.Time) {
	busy := slices.ContainsFunc(snap.Sessions, func(x session.Session) bool {
		return x.State == session.Running || x.State.Blocked()
	})
	// Only a new alert counts: an unread one may stay all night.
	if busy || s.busy || slices.ContainsFunc(snap.Alerts, s.isNew) {
		s.active = now
	}
	s.busy, s.alerts = busy, snap.Alerts
}

func (s *saver) isNew(a session.Alert) bool {
	return !slices.ContainsFunc(s.alerts, func(old session.Alert) bool {
		return old.Session == a.Session && old.Kind == a.Kind && old.Since.Equal(a.Since)
	})
}

// wake notes a press, and reports whether the panel was dim or blank.
func (s *saver) wake(set Settings, now time.Time) bool {
	rested := s.idle(set.DimAfter, now) || s.idle(set.BlankAfter, now)
	s.active = now
	return rested
}

func (s *saver) idle(limit time.Duration, now time.Time) bool {
	return limit > 0 && !s.busy && now.Sub(s.active) >= limit
}

func (s *saver) panel(set Settings, now time.Time) wire.Panel {
	p := wire.Panel{Contrast: set.Contrast, Lit: !s.idle(set.BlankAfter, now), Flip: set.Flip, Controller: set.Controller}
	if s.idle(set.DimAfter, now) {
		p.Contrast = 1 // some modules show nothing at 0
	}
	return p
}
