package history

import (
	"slices"
	"time"

	"agentdeck/core/session"
)

// A link takes messages of a limited size, so a host sends its report in pages.
const (
	// MaxPages is the most that one report may have.
	MaxPages = 200
	// pageEntries is how many entries of one list a page has, and pageSpans how many spans of their lanes.
	pageEntries = 150
	pageSpans   = 3000
)

// Limits on what a host says, in characters.
const (
	maxName = 120
	maxPath = 4096
)

// Pages splits a report into parts that [Report.Merge] puts together again.
// A lane that would fill more than a page keeps its newest spans.
func (r Report) Pages() []Report {
	pages := []Report{{Totals: r.Totals, Days: r.Days, Providers: r.Providers, Missing: r.Missing}}
	for projects := range slices.Chunk(r.Projects, pageEntries) {
		pages = append(pages, Report{Projects: projects})
	}
	for gaps := range slices.Chunk(r.Gaps, pageSpans) {
		pages = append(pages, Report{Gaps: gaps})
	}
	var page Report
	spans := 0
	for _, s := range r.Sessions {
		s.Lane = s.Lane[max(0, len(s.Lane)-pageSpans):]
		if len(page.Sessions) == pageEntries || spans+len(s.Lane) > pageSpans {
			pages = append(pages, page)
			page = Report{}
			spans = 0
		}
		page.Sessions = append(page.Sessions, s)
		spans += len(s.Lane)
	}
	if len(page.Sessions) > 0 {
		pages = append(pages, page)
	}
	return pages
}

// Shifted returns the query by a clock that is ahead of ours.
func (q Query) Shifted(ahead time.Duration) Query {
	q.Since, q.Until = shift(q.Since, ahead), shift(q.Until, ahead)
	q.Days = slices.Clone(q.Days)
	for i, start := range q.Days {
		q.Days[i] = shift(start, ahead)
	}
	return q
}

func shift(t time.Time, by time.Duration) time.Time {
	if t.IsZero() {
		return t
	}
	return session.PlausibleTime(t.Add(by).Local())
}

// FromHost returns a host's report under that host's name, by our clock, and safe to show. Nothing in it is trusted.
func (r Report) FromHost(host string, ahead time.Duration) Report {
	ours := Report{Totals: r.plausible()}
	for _, day := range r.Days {
		ours.Days = append(ours.Days, Day{Totals: day.plausible()})
	}
	for _, p := range r.Projects {
		ours.Projects = append(ours.Projects, Project{Host: host, Dir: boundedPath(p.Dir), Totals: p.plausible()})
	}
	for _, p := range r.Providers {
		ours.Providers = append(ours.Providers, Provider{Name: printable(p.Name), Totals: p.plausible()})
	}
	for _, g := range r.Gaps {
		if g.Host == session.Local {
			gap := Gap{Host: host, Cause: Cause(printable(string(g.Cause))), From: shift(g.From, -ahead), To: shift(g.To, -ahead)}
			ours.Gaps = append(ours.Gaps, gap)
		}
	}
	for _, m := range r.Missing {
		ours.Missing = append(ours.Missing, Missing{Host: host, Why: m.Why.Clean(session.PrintablePath)})
	}
	for i := range r.Sessions {
		ours.Sessions = append(ours.Sessions, r.Sessions[i].fromHost(host, ahead))
	}
	return ours
}

func (s *SessionReport) fromHost(host string, ahead time.Duration) SessionReport {
	ours := SessionReport{
		ID:           printable(s.ID) + "@" + host,
		Key:          printable(s.Key) + "@" + host,
		Host:         host,
		Provider:     printable(s.Provider),
		Title:        printable(s.Title),
		Dir:          boundedPath(s.Dir),
		Branch:       printable(s.Branch),
		Model:        printable(s.Model),
		Conversation: printable(s.Conversation),
		Task:         printable(s.Task),
		Started:      shift(s.Started, -ahead),
		Ended:        shift(s.Ended, -ahead),
		Totals:       s.plausible(),
	}
	for _, span := range s.Lane {
		ours.Lane = append(ours.Lane, Span{State: span.State, From: shift(span.From, -ahead), To: shift(span.To, -ahead)})
	}
	return ours
}

// plausible returns t without a cost that no CLI can have meant. A sum of such would be more than JSON can write.
func (t Totals) plausible() Totals {
	if t.CostUSD != nil && (*t.CostUSD <= 0 || *t.CostUSD >= maxCost) {
		t.CostUSD = nil
		t.Incomplete |= Cost
	}
	return t
}

func printable(text string) string { return session.Printable(text, maxName) }

// boundedPath keeps a path as it is, since it is made safe only where it is shown.
func boundedPath(path string) string {
	if len(path) > maxPath {
		return ""
	}
	return path
}
