package coordinator

import (
	"maps"
	"slices"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// host is what another machine's coordinator last said.
type host struct {
	session.Host
	sessions []session.Session
	alerts   []session.Alert
	// merged outlasts a lost link, so that no alert rings twice. It is nil until the first snapshot.
	merged map[string]mergedAlert
}

// mergedAlert is a session's latest alert, by its host's clock and by ours.
type mergedAlert struct{ theirs, ours session.Alert }

// AddHost lists a host, as offline until its first [Coordinator.Merge].
func (c *Coordinator) AddHost(name string) {
	c.send(func(s *state, now time.Time) {
		connecting := message.New("host_connecting", "connecting")
		s.hosts[name] = &host{Host: session.Host{Name: name, Offline: now, Problem: connecting.Text, ProblemDetail: connecting}}
	})
}

// RemoveHost forgets a host and its sessions.
func (c *Coordinator) RemoveHost(name string) {
	c.send(func(s *state, _ time.Time) { delete(s.hosts, name) })
}

// Merge lists a host's sessions and alerts with ours. Nothing in the snapshot is trusted,
// and one that no coordinator would send is refused. The host's clock is ahead of ours by ahead.
// It waits until they are published, so that a flood cannot crowd out local news.
func (c *Coordinator) Merge(name string, theirs *session.Snapshot, ahead time.Duration) error {
	clean := sanitizer{host: name, ahead: ahead, now: time.Now().Round(0)}
	sessions, err := clean.sessions(theirs)
	if err != nil {
		return err
	}
	return c.call(func(s *state, _ time.Time) error {
		if h, ok := s.hosts[name]; ok {
			h.merge(clean, sessions, theirs.Alerts)
		}
		return nil
	})
}

// SetHostOffline marks a host, last heard from at the given time, and its sessions as offline.
func (c *Coordinator) SetHostOffline(name string, heard time.Time, cause error) {
	c.send(func(s *state, _ time.Time) {
		h := s.hosts[name]
		if h == nil {
			return
		}
		if h.Offline.IsZero() {
			h.Offline = heard.Round(0)
		}
		h.ProblemDetail = session.PrintableMessage(message.Of(cause), MaxMessage)
		h.Problem = h.ProblemDetail.Text
		h.alerts = nil
		for i, was := range h.sessions {
			h.sessions[i] = session.Session{
				ID:      was.ID,
				Key:     was.Key,
				Place:   session.Place{Provider: was.Provider, Dir: was.Dir, Can: []session.Op{}},
				Facts:   session.Facts{Title: was.Title},
				Source:  session.Stall,
				Since:   h.Offline,
				Offline: true,
			}
		}
	})
}

func (h *host) merge(clean sanitizer, sessions []session.Session, alerts []session.Alert) {
	merged := make(map[string]mergedAlert, len(sessions))
	h.alerts = nil
	for i := range sessions {
		s := &sessions[i]
		s.QuietRing = h.quietRing(s, clean.now)
		last := h.merged[s.ID]
		own, _ := session.SplitID(s.ID)
		at := slices.IndexFunc(alerts, func(a session.Alert) bool { return a.Session == own && a.Kind == s.State })
		if at < 0 || !s.State.Alerts() {
			merged[s.ID] = last
			continue
		}
		ours := h.localAlert(clean, s, last, alerts[at])
		ours.Session = s.ID
		silentOnlyHere := ours.Ring.IsZero() && !alerts[at].Ring.IsZero()
		if silentOnlyHere && h.limitStopsAnother(sessions, s.ID) {
			ours.Ring = clean.now
		}
		h.alerts = append(h.alerts, ours)
		merged[s.ID] = mergedAlert{theirs: alerts[at], ours: ours}
	}
	h.Host = session.Host{Name: h.Name}
	h.sessions = sessions
	h.merged = merged
}

// localAlert dates an alert by our clock. Of what happened while the link was down, only a
// dialog rings; at the first snapshot nothing does, since an earlier run may have told of it.
func (h *host) localAlert(clean sanitizer, s *session.Session, last mergedAlert, a session.Alert) session.Alert {
	ours := session.Alert{Kind: a.Kind, Since: clean.past(a.Since), Hushed: a.Hushed}
	online := h.Offline.IsZero()
	switch {
	case a.Ring.IsZero():
	case a.Ring.Equal(last.theirs.Ring):
		ours.Ring = last.ours.Ring
		ours.Since = last.ours.Since
	case h.stillAtLimit(s): // the alert may have passed to it from another session, and is then no news
		ours.Ring = clean.past(a.Ring)
		ours.Since = s.Since
	case online:
		ours.Ring = clean.now
		ours.Since = clean.now
	case h.merged != nil && a.Kind.Blocked():
		ours.Ring = clean.now
	}
	if a.Since.Equal(last.theirs.Since) {
		ours.Since = last.ours.Since
	}
	return ours
}

// stillAtLimit reports whether the last snapshot had the same stop of s at a limit.
func (h *host) stillAtLimit(s *session.Session) bool {
	return s.StoppedAtLimit() && slices.ContainsFunc(h.sessions, func(was session.Session) bool {
		return was.ID == s.ID && was.StoppedAtLimit() && was.Since.Equal(s.Since)
	})
}

// limitStopsAnother reports whether the limit that stopped a session is just now seen to stop one more.
// The host has told of that limit already, so it does not ring again.
func (h *host) limitStopsAnother(sessions []session.Session, id string) bool {
	theirs := session.Snapshot{Sessions: sessions}
	isNew := func(s *session.Session) bool { return !h.stillAtLimit(s) }
	return h.Offline.IsZero() && slices.ContainsFunc(theirs.LimitStopOf(id).Sessions, isNew)
}

// quietRing lets a session ring as quiet only when it is seen to become so.
func (h *host) quietRing(s *session.Session, now time.Time) time.Time {
	i := slices.IndexFunc(h.sessions, func(was session.Session) bool { return was.ID == s.ID })
	switch {
	case s.QuietRing.IsZero() || i < 0 || h.sessions[i].Offline:
		return time.Time{}
	case h.sessions[i].QuietSince.IsZero():
		return now
	}
	return h.sessions[i].QuietRing
}

// listHosts adds the hosts to the snapshot, each one's sessions after ours.
func (s *state) listHosts() {
	s.snapshot.Hosts = nil
	for _, name := range slices.Sorted(maps.Keys(s.hosts)) {
		h := s.hosts[name]
		s.snapshot.Hosts = append(s.snapshot.Hosts, h.Host)
		s.snapshot.Sessions = append(s.snapshot.Sessions, h.sessions...)
		s.snapshot.Alerts = append(s.snapshot.Alerts, h.alerts...)
	}
	attention.Sort(s.snapshot.Alerts)
}
