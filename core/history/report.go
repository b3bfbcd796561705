package history

import (
	"cmp"
	"slices"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// MaxDays is the most days that one query may ask totals for.
const MaxDays = 100

// Query asks what happened in some time. The asker turns its own days into times, so every host counts the same ones.
type Query struct {
	// Since is zero for all that is kept, and Until is zero for now.
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
	// Sessions asks for each session, and Lanes for each one's states too.
	Sessions bool `json:"sessions,omitempty"`
	Lanes    bool `json:"lanes,omitempty"`
	// Days asks for totals from each of these times to the next, whatever Since is. See [LastDays].
	Days []time.Time `json:"days,omitempty"`
	// Local leaves out the hosts.
	Local bool `json:"local,omitempty"`
}

// Today returns the query for now's day.
func Today(now time.Time) Query { return Query{Since: StartOfDay(now, 0)} }

// Check refuses a query that cannot be answered.
func (q Query) Check() error {
	if len(q.Days) > MaxDays || !slices.IsSortedFunc(q.Days, time.Time.Compare) {
		return message.New("history_bad_days", "give up to {most} days, oldest first", MaxDays)
	}
	return nil
}

// Bounded gives a query that has no end one that takes in all that has been stored by now.
func (q Query) Bounded(now time.Time) Query {
	if q.Until.IsZero() {
		q.Until = now.Truncate(time.Millisecond).Add(time.Millisecond)
	}
	return q
}

// Earliest returns the first moment that the query asks about.
func (q Query) Earliest() time.Time {
	if len(q.Days) == 0 {
		return q.Since
	}
	return notAfter(q.Since, q.Days[0])
}

// Report answers a [Query].
type Report struct {
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until"`
	Totals
	// Projects and Providers have the longest waited first.
	Projects  []Project  `json:"projects"`
	Providers []Provider `json:"providers"`
	// Sessions and Gaps are oldest first.
	Sessions []SessionReport `json:"sessions,omitempty"`
	Gaps     []Gap           `json:"gaps,omitempty"`
	Days     []Day           `json:"days,omitempty"`
	// Missing lists the machines whose history is not in the report.
	Missing []Missing `json:"missing,omitempty"`
}

// Project is the work in one folder of one machine.
type Project struct {
	Host string `json:"host"`
	Dir  string `json:"dir"`
	Totals
}

// Provider is the work of one CLI, on every machine.
type Provider struct {
	Name string `json:"provider"`
	Totals
}

// Day is the work from Start to the start of the next.
type Day struct {
	Start time.Time `json:"start"`
	Totals
}

// SessionReport is one session as it last was, with its totals for the time that was asked about.
type SessionReport struct {
	// ID may be another session's too, at another time. Key is not.
	ID           string `json:"id"`
	Key          string `json:"key"`
	Host         string `json:"host"`
	Provider     string `json:"provider"`
	Title        string `json:"title,omitempty"`
	Dir          string `json:"dir"`
	Branch       string `json:"branch,omitempty"`
	Model        string `json:"model,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	Task         string `json:"task,omitempty"`
	// Started is when it was first seen. Ended is when it was last seen, or zero while it is watched.
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	Totals
	// Lane is its states in order. Where none covers a time, it was not watched.
	Lane []Span `json:"lane,omitempty"`
}

// Resume returns what reopens the session's conversation, if it has ended and had one.
func (s *SessionReport) Resume() (session.Launch, bool) {
	launch := session.Launch{Starter: s.Provider, Conversation: s.Conversation}
	if s.Host != session.Local {
		launch.Host = s.Host
	}
	return launch, !s.Ended.IsZero() && s.Conversation != ""
}

// Span is a time in one state.
type Span struct {
	State session.State `json:"state"`
	From  time.Time     `json:"from"`
	To    time.Time     `json:"to"`
}

// Gap is a time in which a machine was not watched.
type Gap struct {
	Host  string    `json:"host"`
	Cause Cause     `json:"cause"`
	From  time.Time `json:"from"`
	To    time.Time `json:"to"`
}

// Missing is a machine that gave no history.
type Missing struct {
	Host string          `json:"host"`
	Why  message.Message `json:"why"`
}

// NewReport returns the answer to q if nothing happened. q must have its Until.
func NewReport(q Query) Report {
	r := Report{Since: q.Since, Until: q.Until, Projects: []Project{}, Providers: []Provider{}}
	for _, start := range q.Days {
		r.Days = append(r.Days, Day{Start: start})
	}
	return r
}

// MissingReport returns the answer to q of a machine that gave none.
func MissingReport(q Query, host string, why error) Report {
	r := NewReport(q)
	r.Missing = []Missing{{Host: host, Why: message.Of(why).Clean(session.PrintablePath)}}
	return r
}

// Summary returns the report as the deck shows it.
func (r Report) Summary() session.DaySummary {
	return session.DaySummary{
		Waited:      time.Duration(r.Waited),
		Worked:      time.Duration(r.Worked),
		Turns:       r.Turns,
		Tokens:      r.Tokens,
		CostUSD:     r.CostUSD,
		MoreTokens:  r.Incomplete.Has(Tokens),
		MoreCost:    r.Incomplete.Has(Cost),
		HostMissing: len(r.Missing) > 0,
	}
}

// Merge adds another answer to the same query.
func (r *Report) Merge(other Report) {
	r.Add(other.Totals)
	for i := range min(len(r.Days), len(other.Days)) {
		r.Days[i].Add(other.Days[i].Totals)
	}
	r.Projects = append(r.Projects, other.Projects...)
	r.Providers = append(r.Providers, other.Providers...)
	r.Sessions = append(r.Sessions, other.Sessions...)
	r.Gaps = append(r.Gaps, other.Gaps...)
	r.Missing = append(r.Missing, other.Missing...)
	r.arrange()
}

// arrange gives each project and each provider one entry, and puts every list in its order.
func (r *Report) arrange() {
	r.Projects = group(r.Projects, func(p *Project) (string, *Totals) { return p.Host + " " + p.Dir, &p.Totals })
	r.Providers = group(r.Providers, func(p *Provider) (string, *Totals) { return p.Name, &p.Totals })
	slices.SortFunc(r.Sessions, func(a, b SessionReport) int {
		return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.Key, b.Key))
	})
	slices.SortStableFunc(r.Gaps, func(a, b Gap) int { return a.From.Compare(b.From) })
}

// group adds up the entries that have the same name, and sorts them by wait, then by work.
func group[T any](entries []T, parts func(*T) (name string, totals *Totals)) []T {
	groups := []T{}
	index := map[string]int{}
	for i := range entries {
		name, totals := parts(&entries[i])
		if at, listed := index[name]; listed {
			_, sum := parts(&groups[at])
			sum.Add(*totals)
			continue
		}
		index[name] = len(groups)
		groups = append(groups, entries[i])
	}
	slices.SortFunc(groups, func(a, b T) int {
		aName, aTotals := parts(&a)
		bName, bTotals := parts(&b)
		return cmp.Or(cmp.Compare(bTotals.Waited, aTotals.Waited), cmp.Compare(bTotals.Worked, aTotals.Worked), cmp.Compare(aName, bName))
	})
	return groups
}
