package history

import (
	"sort"
	"time"

	"agentdeck/core/session"
)

// Tally builds this machine's [Report] from stored spans and usage, which it takes one at a time.
type Tally struct {
	query    Query
	whole    period
	days     []period
	report   Report
	sessions []*SessionTally
}

// SessionTally is one session's share of a [Tally].
type SessionTally struct {
	tally  *Tally
	report SessionReport
	// unknown names the figures that it lacks for any time that it worked.
	unknown Figures
	byDir   map[string]*Totals
	// wait is its latest wait. One dialog that follows another at once is the same wait.
	wait period
}

// period is the time from one moment up to, but not including, another.
type period struct{ from, to time.Time }

func (p period) within(outer period) period {
	return period{from: notBefore(p.from, outer.from), to: notAfter(p.to, outer.to)}
}

func (p period) length() Seconds { return Seconds(max(0, p.to.Sub(p.from))) }

// NewTally begins the answer to q, which must have its Until. Nothing from before kept is counted.
func NewTally(q Query, kept time.Time) *Tally {
	all := period{from: kept, to: q.Until}
	t := &Tally{query: q, report: NewReport(q), whole: period{from: q.Since, to: q.Until}.within(all)}
	for i, start := range q.Days {
		day := period{from: start, to: q.Until}
		if i+1 < len(q.Days) {
			day.to = q.Days[i+1]
		}
		t.days = append(t.days, day.within(all))
	}
	return t
}

// Session adds a session. uncounted is set if it may have asked a model, and never told what that spent.
func (t *Tally) Session(s SessionReport, uncounted bool) *SessionTally {
	s.Host = session.Local
	added := &SessionTally{tally: t, report: s, byDir: map[string]*Totals{}}
	if uncounted {
		added.unknown = allFigures
	}
	t.sessions = append(t.sessions, added)
	return added
}

// Gap adds a time in which nothing was watched.
func (t *Tally) Gap(g Gap) {
	p := period{from: g.From, to: g.To}.within(t.whole)
	if p.length() == 0 {
		return
	}
	g.From = p.from
	g.To = p.to
	t.report.Gaps = append(t.report.Gaps, g)
}

// Span adds a time that the session spent in one state, in a folder. Its spans must come in order.
func (s *SessionTally) Span(dir string, span Span) {
	p := period{from: span.From, to: span.To}
	if shown := p.within(s.tally.whole); s.tally.query.Lanes && shown.length() > 0 {
		s.report.Lane = append(s.report.Lane, Span{State: span.State, From: shown.from, To: shown.to})
	}
	switch {
	case span.State == session.Running:
		s.count(dir, p, func(in period) Totals { return s.worked(p.within(in)) })
	case span.State.Blocked():
		if !s.wait.to.Equal(p.from) {
			s.wait.from = p.from
		}
		s.wait.to = p.to
		s.count(dir, p, func(in period) Totals { return s.waited(p, in) })
	}
}

func (s *SessionTally) worked(p period) Totals {
	if p.length() == 0 {
		return Totals{}
	}
	return Totals{Worked: p.length(), Incomplete: s.unknown}
}

func (s *SessionTally) waited(p, in period) Totals {
	length := p.within(in).length()
	if length == 0 {
		return Totals{}
	}
	return Totals{Waited: length, LongestWait: s.wait.within(in).length()}
}

// Usage adds what the session spent in a folder. Where only a part of its time
// was asked about, nothing says how much of it belongs there, so the total is incomplete.
func (s *SessionTally) Usage(dir string, u Usage) {
	s.count(dir, period{from: u.From, to: u.To}, func(in period) Totals {
		switch {
		case in.length() == 0, u.To.Before(in.from), !u.From.Before(in.to):
			return Totals{}
		case u.From.Before(in.from), !u.To.Before(in.to):
			return Totals{Incomplete: u.Known | u.Lacks}
		}
		return u.totals()
	})
}

// count adds something's share of the whole, and of each day that its time touches.
func (s *SessionTally) count(dir string, when period, share func(in period) Totals) {
	days := s.tally.days
	first := sort.Search(len(days), func(i int) bool { return days[i].to.After(when.from) })
	for i := first; i < len(days) && !when.to.Before(days[i].from); i++ {
		s.tally.report.Days[i].Add(share(days[i]))
	}
	part := share(s.tally.whole)
	if part == (Totals{}) {
		return
	}
	if s.byDir[dir] == nil {
		s.byDir[dir] = new(Totals)
	}
	s.byDir[dir].Add(part)
}

// Report ends the tally.
func (t *Tally) Report() Report {
	r := t.report
	for _, s := range t.sessions {
		for dir, totals := range s.byDir {
			s.report.Add(*totals)
			r.Projects = append(r.Projects, Project{Host: session.Local, Dir: dir, Totals: *totals})
			r.Providers = append(r.Providers, Provider{Name: s.report.Provider, Totals: *totals})
		}
		r.Add(s.report.Totals)
		if (t.query.Sessions || t.query.Lanes) && s.listed() {
			r.Sessions = append(r.Sessions, s.report)
		}
	}
	r.arrange()
	return r
}

// listed reports whether the session was there, or spent anything, in the time that was asked about.
func (s *SessionTally) listed() bool {
	whole := s.tally.whole
	endedBefore := !s.report.Ended.IsZero() && s.report.Ended.Before(whole.from)
	wasThere := s.report.Started.Before(whole.to) && !endedBefore
	return wasThere || len(s.byDir) > 0
}
