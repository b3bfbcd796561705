//go:build !darwin || cgo

package today

import (
	"slices"
	"time"

	"agentdeck/core/history"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
)

const (
	dayCount = 14
	// Today is read again soon after a session's state has changed, and while there are any, as time passes.
	afterChange = 2 * time.Second
	afterRest   = time.Minute
)

// source reads the history. The chosen day is one query, which is quick. The days before today are another, which is made once.
type source struct {
	env     *kit.Env
	changed func()

	// starts are those of the days, today last. chosen is an index of it.
	starts []time.Time
	chosen int
	// report is the chosen day's, and today the latest of today. Each of the three is nil until it has been read.
	report, today, earlier *history.Report
	err                    error

	reading bool
	readAt  time.Time
	states  []sessionState // as they were then
}

type sessionState struct {
	id    string
	state session.State
	ended bool
}

func newSource(env *kit.Env, changed func()) *source {
	s := &source{env: env, changed: changed}
	s.beginDay()
	return s
}

func (s *source) beginDay() {
	s.starts = history.LastDays(s.env.Now(), dayCount)
	s.chosen = dayCount - 1
	s.report, s.today, s.earlier = nil, nil, nil
	s.read()
}

func (s *source) start() time.Time { return s.starts[s.chosen] }

func (s *source) onToday() bool { return s.chosen == dayCount-1 }

func (s *source) choose(day int) {
	s.chosen = day
	s.read()
	s.changed()
}

// Update implements [kit.Screen].
func (s *source) Update() {
	now := s.env.Now()
	if !history.StartOfDay(now, 0).Equal(s.starts[dayCount-1]) {
		s.beginDay()
		return
	}
	age := now.Sub(s.readAt)
	if !s.onToday() || age < afterChange {
		return
	}
	aged := age >= afterRest && (len(s.states) > 0 || s.err != nil)
	if aged || !slices.Equal(s.states, statesOf(s.env.Status.Sessions)) {
		s.read()
	}
}

func statesOf(sessions []session.Session) (states []sessionState) {
	for i := range sessions {
		states = append(states, sessionState{id: sessions[i].ID, state: sessions[i].State, ended: sessions[i].Ended})
	}
	return states
}

// read reads the chosen day. One query is under way at a time.
func (s *source) read() {
	if s.reading {
		return
	}
	s.reading = true
	s.states = statesOf(s.env.Status.Sessions)
	q := history.Query{Since: s.start(), Lanes: true}
	if !s.onToday() {
		q.Until = s.starts[s.chosen+1]
	}
	kit.Call(s.env, protocol.History, q, func(report history.Report, err error) {
		s.reading = false
		s.readAt = s.env.Now()
		if !q.Since.Equal(s.start()) {
			s.read()
			return
		}
		s.err = err
		if err == nil {
			s.take(&report)
		}
		s.changed()
	})
}

func (s *source) take(report *history.Report) {
	first := s.report == nil
	s.report = report
	if s.onToday() {
		s.today = report
	}
	if !first {
		return
	}
	q := history.Query{Since: s.starts[0], Until: s.starts[dayCount-1], Days: s.starts[:dayCount-1], Sessions: true}
	kit.Call(s.env, protocol.History, q, func(earlier history.Report, err error) {
		if err != nil {
			s.env.Fail(err)
			return
		}
		s.earlier = &earlier
		s.changed()
	})
}

// daysShown has no totals for a day that has not been read yet.
func (s *source) daysShown() []history.Day {
	days := make([]history.Day, dayCount)
	if s.earlier != nil {
		copy(days, s.earlier.Days)
	}
	if s.today != nil {
		days[dayCount-1].Totals = s.today.Totals
	}
	for i := range days {
		days[i].Start = s.starts[i]
	}
	return days
}

// recentSessions lists those of all the days, each once, oldest first.
func (s *source) recentSessions() []history.SessionReport {
	var all []history.SessionReport
	index := map[string]int{}
	for _, report := range []*history.Report{s.earlier, s.today} {
		if report == nil {
			continue
		}
		for _, r := range report.Sessions {
			i, listed := index[keyOf(&r)]
			if !listed {
				index[keyOf(&r)] = len(all)
				all = append(all, r)
				continue
			}
			r.Add(all[i].Totals)
			all[i] = r
		}
	}
	return all
}

// liveSessions are those that are open now.
func (s *source) liveSessions() []history.SessionReport {
	if s.today == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.today.Sessions), func(r history.SessionReport) bool { return !r.Ended.IsZero() })
}

func keyOf(r *history.SessionReport) string { return r.Host + " " + r.Key }
