package demo

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"agentdeck/core/history"
	"agentdeck/core/session"
)

// pastDays is how far back the scripted history goes.
const pastDays = 14

// pastWork is what the scripted history is made of.
var pastWork = []struct{ title, dir string }{
	{title: "speed up the cart", dir: "/src/shop"},
	{title: "page the orders endpoint", dir: "/src/api"},
	{title: "round the invoice totals", dir: "/src/billing"},
	{title: "更新安装指南", dir: "/src/docs"},
	{title: "mend the flaky checkout test", dir: "/src/shop"},
	{title: "rotate the API keys", dir: "/src/api"},
}

// pastSession is a scripted session that ended before the demo began.
type pastSession struct {
	session.Past
	lane []history.Span
}

// past returns the same sessions each time, oldest first. Each day's last ends just before the time of day at which the demo began.
func (s *Script) past() []pastSession {
	random := rand.New(rand.NewPCG(1, 2))
	var all []pastSession
	for daysAgo := pastDays - 1; daysAgo >= 0; daysAgo-- {
		count := 1 + random.IntN(len(pastWork))
		if daysAgo == 0 {
			count = len(pastWork)
		}
		for n := range count {
			work := pastWork[(n+daysAgo)%len(pastWork)]
			later := time.Duration(count - 1 - n) // how many of that day end after it
			end := s.began.AddDate(0, 0, -daysAgo).Add(-5*time.Minute - later*35*time.Minute)
			past := session.Past{ID: fmt.Sprintf("demo-%03d", len(all)), Provider: s.clis[n%len(s.clis)], Title: work.title, Dir: work.dir, At: end}
			all = append(all, pastSession{Past: past, lane: laneUntil(end, random)})
		}
	}
	return all
}

// laneUntil makes up a few turns, each with one wait.
func laneUntil(end time.Time, random *rand.Rand) []history.Span {
	turn := []struct {
		state       session.State
		mostMinutes int
	}{
		{state: session.Running, mostMinutes: 14},
		{state: session.NeedsApproval, mostMinutes: 5},
		{state: session.Running, mostMinutes: 10},
		{state: session.Done, mostMinutes: 12},
		{state: session.Running, mostMinutes: 12},
		{state: session.NeedsInput, mostMinutes: 4},
		{state: session.Running, mostMinutes: 8},
		{state: session.Done, mostMinutes: 9},
	}
	lane := make([]history.Span, len(turn)*(1+random.IntN(2)))
	for i := range slices.Backward(lane) {
		part := turn[i%len(turn)]
		start := end.Add(-time.Duration(1+random.IntN(part.mostMinutes)) * time.Minute)
		lane[i] = history.Span{State: part.state, From: start, To: end}
		end = start
	}
	return lane
}

// History answers a query, which must have its Until, for the days before the demo began.
func (s *Script) History(q history.Query) history.Report {
	tally := history.NewTally(q, time.Time{})
	for i, p := range s.past() {
		counted := tally.Session(history.SessionReport{
			ID: fmt.Sprint(p.Provider, "-", 1+i%3), Key: p.ID, Provider: p.Provider, Title: p.Title, Dir: p.Dir,
			Model: "demo-large", Conversation: p.ID, Started: p.lane[0].From, Ended: p.At,
		}, false)
		for _, span := range p.lane {
			counted.Span(p.Dir, span)
			if span.State == session.Done {
				counted.Usage(p.Dir, turnEndingAt(span.From))
			}
		}
	}
	return tally.Report()
}

func turnEndingAt(at time.Time) history.Usage {
	const known = history.Tokens | history.Cost | history.LinesAdded | history.LinesRemoved
	numbers := history.Numbers{Known: known, Input: 42_000, Cached: 31_000, Output: 3_600, NanoUSD: 310_000_000, Added: 46, Removed: 11}
	return history.Usage{From: at, To: at, Turns: 1, Numbers: numbers}
}
