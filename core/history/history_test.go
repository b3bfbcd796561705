package history

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // the zones must not depend on the machine

	"agentdeck/core/session"
)

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

func minute(n int) time.Time { return noon.Add(time.Duration(n) * time.Minute) }

func TestADayStartsAtItsFirstMoment(t *testing.T) {
	for _, test := range []struct{ name, zone, day, want string }{
		{"an ordinary day", "Asia/Kathmandu", "2026-03-04", "2026-03-04T00:00:00+05:45"},
		{"a day of 23 hours", "Europe/Berlin", "2026-03-29", "2026-03-29T00:00:00+01:00"},
		{"a day of 25 hours", "Europe/Berlin", "2026-10-25", "2026-10-25T00:00:00+02:00"},
		{"a day with no midnight", "America/Havana", "2024-03-10", "2024-03-10T01:00:00-04:00"},
		{"a day with two", "America/Havana", "2024-11-03", "2024-11-03T00:00:00-04:00"},
		{"after an evening with two 23:00", "America/Santiago", "2024-04-07", "2024-04-07T00:00:00-04:00"},
	} {
		zone, err := time.LoadLocation(test.zone)
		if err != nil {
			t.Fatal(err)
		}
		evening, err := time.ParseInLocation(time.DateTime, test.day+" 23:59:59", zone)
		if err != nil {
			t.Fatal(err)
		}
		if got := StartOfDay(evening, 0).Format(time.RFC3339); got != test.want {
			t.Errorf("%s starts at %s, want %s", test.name, got, test.want)
		}
		if got := LastDays(evening.AddDate(0, 0, 13), 14)[0].Format(time.RFC3339); got != test.want {
			t.Errorf("as the first of 14, %s starts at %s, want %s", test.name, got, test.want)
		}
	}
}

func TestAFeedSkipsNothingHoweverSlowItsReader(t *testing.T) {
	const many = 10_000
	feed := NewFeed()
	go func() {
		for i := range many {
			feed.Put(Transition{At: minute(i)})
		}
	}()
	for next := 0; next < many; {
		<-feed.Ready()
		for _, got := range feed.Take() {
			if !got.At.Equal(minute(next)) {
				t.Fatalf("transition %d is from %v", next, got.At)
			}
			next++
		}
	}
}

// describe writes progress as in "3..5 in=100 turns=1 lacks=[cost_usd]", with times in minutes from noon.
func describe(p Progress) string {
	var parts []string
	for _, u := range p.Usage {
		part := fmt.Sprintf("%.0f..%.0f", u.From.Sub(noon).Minutes(), u.To.Sub(noon).Minutes())
		if u.Known.Has(Tokens) {
			part += fmt.Sprint(" in=", u.Input)
		}
		if u.Known.Has(Cost) {
			part += fmt.Sprint(" $", float64(u.NanoUSD)/nanosPerUSD)
		}
		if u.Turns > 0 {
			part += fmt.Sprint(" turns=", u.Turns)
		}
		if u.Lacks != 0 {
			part += fmt.Sprint(" lacks=", u.Lacks.Names())
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

// step is a reading at some minute, and what it must add.
type step struct {
	at      int
	input   int64
	cost    float64
	turn    [2]int
	record  int // the minute of the newest record, if that is not at
	unseen  bool
	want    string
	settles Figures
}

func TestAMarkCountsEachThingOnce(t *testing.T) {
	for name, test := range map[string]struct {
		basis session.Basis
		steps []step
	}{
		"a reread transcript": {steps: []step{
			{at: 1, input: 100, cost: 1, want: "1..1 in=100 $1"},
			{at: 2},
			{at: 3, input: 60, cost: 0.5},
			{at: 4, input: 100, cost: 1},
			{at: 5, input: 130, cost: 1.25, want: "5..5 in=30 $0.25"},
		}},
		"work while AgentDeck was away": {steps: []step{
			{at: 1, input: 100, cost: 1, want: "1..1 in=100 $1"},
			{at: 60, record: 40, unseen: true}, // the end of a long transcript is read first, with no totals
			{at: 60, record: 40, input: 150, cost: 2, turn: [2]int{30, 40}, want: "1..40 in=50 $1; 40..40 turns=1"},
		}},
		"a subagent that ends after its turn": {steps: []step{
			{at: 1, input: 100, cost: 1, turn: [2]int{0, 1}, want: "1..1 in=100 $1 turns=1"},
			{at: 3, input: 140, cost: 1, turn: [2]int{0, 3}, want: "3..3 in=40"},
			{at: 5, input: 140, cost: 1, turn: [2]int{4, 5}, want: "5..5 turns=1"},
		}},
		"a cost that is told on leaving": {steps: []step{
			{at: 1, input: 100, want: "1..1 in=100 lacks=[cost_usd]"},
			{at: 9, record: 5, input: 100, cost: 2, want: "1..5 $2", settles: Cost},
		}},
		"a cost that starts again after a kill": {steps: []step{
			{at: 1, input: 100, cost: 5, want: "1..1 in=100 $5"},
			{at: 5, input: 110, cost: 0.5, want: "5..5 in=10 lacks=[cost_usd]"},
		}},
		"a fork that shares its parent's cost": {basis: session.Basis{SharedCost: true}, steps: []step{
			{at: 1, input: 10, cost: 5.5, want: "1..1 in=10 lacks=[cost_usd]"},
			{at: 2, input: 20, cost: 6, want: "2..2 in=10 $0.5"},
		}},
		"totals carried over from another conversation": {
			basis: session.Basis{Carried: session.Carried{Tokens: session.Tokens{Input: 90}}},
			steps: []step{{at: 1, input: 100, cost: 1, want: "1..1 in=10 $1"}},
		},
		"a clock that is set back": {steps: []step{
			{at: 60, input: 100, cost: 1, turn: [2]int{59, 60}, want: "1..60 in=100 $1; 60..60 turns=1"},
			{at: 2, input: 100, cost: 1, turn: [2]int{59, 60}},
			{at: 3, input: 110, cost: 1, turn: [2]int{2, 3}, want: "3..3 in=10 turns=1"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			var mark Mark
			test.basis.Since = minute(1)
			for i, s := range test.steps {
				progress := mark.Advance(s.reading(test.basis), minute(s.at), i > 0 && !s.unseen)
				if got := describe(progress); got != s.want || progress.Settled&s.settles != s.settles {
					t.Errorf("at %d: got %q and settled %v, want %q and %v", s.at, got, progress.Settled.Names(), s.want, s.settles.Names())
				}
				mark = throughJSON(t, mark)
			}
		})
	}
}

func (s step) reading(basis session.Basis) Reading {
	facts := session.Facts{Conversation: "c", Basis: basis, Recorded: minute(s.at)}
	if s.record != 0 {
		facts.Recorded = minute(s.record)
	}
	if s.input != 0 {
		facts.Tokens, facts.CostUSD = &session.Tokens{Input: s.input}, &s.cost
	}
	if s.turn[1] != 0 {
		facts.TurnStart, facts.TurnEnd = minute(s.turn[0]), minute(s.turn[1])
	}
	return Read(session.Key{}, "a", &facts)
}

func throughJSON[T any](t *testing.T, value T) T {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	var back T
	if err := json.Unmarshal(data, &back); err != nil {
		t.Fatal(err)
	}
	return back
}

func minutes(s Seconds) int { return int(time.Duration(s).Minutes()) }

func TestMidnightSplitsATimeButNeverANumber(t *testing.T) {
	midnight := minute(0)
	tally := NewTally(Query{Since: midnight, Until: minute(100), Days: []time.Time{minute(-100), midnight}}, time.Time{})
	s := tally.Session(SessionReport{Provider: "a"}, false)
	s.Span("/shop", Span{State: session.NeedsApproval, From: minute(-30), To: minute(5)})
	s.Span("/shop", Span{State: session.NeedsInput, From: minute(5), To: minute(12)})
	s.Span("/shop", Span{State: session.Running, From: minute(12), To: minute(20)})
	s.Span("/api", Span{State: session.NeedsInput, From: minute(20), To: minute(30)})
	s.Usage("/shop", Usage{From: minute(-1), To: minute(-1), Numbers: Numbers{Known: Tokens, Input: 1}})
	s.Usage("/shop", Usage{From: midnight, To: midnight, Numbers: Numbers{Known: Tokens, Input: 20}})
	s.Usage("/shop", Usage{From: minute(-5), To: minute(5), Numbers: Numbers{Known: Cost, NanoUSD: 300}})
	r := tally.Report()

	if minutes(r.Waited) != 22 || minutes(r.LongestWait) != 12 || minutes(r.Worked) != 8 {
		t.Errorf("waited %d, at most %d at once, and worked %d; want 22, 12 and 8", minutes(r.Waited), minutes(r.LongestWait), minutes(r.Worked))
	}
	if r.Tokens.Input != 20 || r.CostUSD != nil || r.Incomplete != Cost {
		t.Errorf("today has %+v", r.Totals)
	}
	if !reflect.DeepEqual(r.Days[1].Totals, r.Totals) {
		t.Errorf("the last day has %+v, and today %+v", r.Days[1].Totals, r.Totals)
	}
	if before := r.Days[0]; minutes(before.Waited) != 30 || before.Tokens.Input != 1 || before.Incomplete != Cost {
		t.Errorf("the day before has %+v", before.Totals)
	}
	if len(r.Projects) != 2 || r.Projects[0].Dir != "/shop" || minutes(r.Projects[1].Waited) != 10 || len(r.Providers) != 1 {
		t.Errorf("got the projects %+v and the providers %+v", r.Projects, r.Providers)
	}
}

func TestWorkWithNoNumbersMakesATotalIncomplete(t *testing.T) {
	tally := NewTally(Query{Until: minute(100)}, time.Time{})
	tally.Session(SessionReport{}, true).Span("", Span{State: session.Idle, From: minute(0), To: minute(1)})
	if got := tally.Report().Incomplete; got != 0 {
		t.Errorf("a session that did nothing lacks %v", got.Names())
	}
	tally.Session(SessionReport{}, true).Span("", Span{State: session.Running, From: minute(0), To: minute(1)})
	if got := tally.Report().Incomplete; got != allFigures {
		t.Errorf("a session that told nothing lacks only %v", got.Names())
	}
}

func TestAHostsReportComesWholeInSmallPages(t *testing.T) {
	const ahead = time.Hour
	query := Query{Until: minute(10_000), Lanes: true, Days: []time.Time{minute(0)}}
	tally := NewTally(query.Shifted(ahead), time.Time{})
	for i := range 1000 {
		s := tally.Session(SessionReport{ID: "a-1", Key: fmt.Sprint(i), Title: "\x1b[2J", Started: minute(60 + i)}, false)
		for n := range 20 {
			s.Span(fmt.Sprint("/", i), Span{State: session.Running, From: minute(60 + i + n), To: minute(61 + i + n)})
		}
	}
	got := NewReport(query)
	for _, page := range tally.Report().Pages() {
		if data, _ := json.Marshal(page); len(data) > 1<<19 || strings.Count(string(data), ",") > 15_000 {
			t.Errorf("a page of %d bytes is more than a link takes", len(data))
		}
		got.Merge(throughJSON(t, page).FromHost("build", ahead))
	}
	if len(got.Sessions) != 1000 || len(got.Projects) != 1000 || minutes(got.Worked) != 20_000 || minutes(got.Days[0].Worked) != 20_000 {
		t.Fatalf("got %d sessions, %d projects and %+v", len(got.Sessions), len(got.Projects), got.Totals)
	}
	first := got.Sessions[0]
	if first.ID != "a-1@build" || first.Title != "\ufffd[2J" || len(first.Lane) != 20 || !first.Lane[0].From.Equal(minute(0)) {
		t.Errorf("the first session is %+v", first)
	}
}

func FuzzAHostsReportCanBeSentOn(f *testing.F) {
	f.Add(`{"cost_usd":1e308,"waited_seconds":1e300,"projects":[{"cost_usd":1e308}],"sessions":[{"started":"9999-12-31T23:59:59Z"}]}`)
	f.Fuzz(func(t *testing.T, data string) {
		var far, ours Report
		if json.Unmarshal([]byte(data), &far) != nil {
			return
		}
		ours.Merge(far.FromHost("build", -time.Hour))
		ours.Merge(far.FromHost("build", time.Hour))
		throughJSON(t, ours)
	})
}
