package historydb

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"agentdeck/core/history"
	"agentdeck/core/session"
)

// A million transitions are 90 days of 40 sessions, each with 70 turns of four transitions.
const (
	benchDays     = 90
	benchSessions = 40
	benchTurns    = 70
)

// openRecorder returns a recorder on the real clock, which writes when it is asked for a report, and its timeline.
func openRecorder(b *testing.B, path string, at time.Time) (*Recorder, *history.Timeline) {
	feed := history.NewFeed()
	timeline := history.NewTimeline(feed)
	timeline.Resume(at)
	return NewRecorder(Options{
		Path:    path,
		Feed:    feed,
		Keep:    func() (time.Duration, bool) { return (benchDays + 1) * day, true },
		Problem: func(err error) { b.Error(err) },
	}), timeline
}

// playDay tells the timeline of one day's sessions, which ends at now.
func playDay(timeline *history.Timeline, now time.Time) {
	states := []session.State{session.Running, session.NeedsApproval, session.Running, session.Done}
	at := now.Add(-day)
	for n := range benchSessions {
		key := fmt.Sprint("session ", n)
		facts := session.Facts{Conversation: key, Basis: session.Basis{Since: at}}
		place := history.Place{Dir: fmt.Sprint("/src/project", n%8), Conversation: key}
		for step := range int64(benchTurns * len(states)) {
			at = at.Add(7 * time.Second)
			state := states[step%4]
			facts.Tokens = &session.Tokens{Input: 1000 * (step/2 + 1)}
			facts.Recorded = at
			if state == session.Done {
				facts.TurnStart, facts.TurnEnd = at.Add(-time.Second), at
			}
			timeline.Observe(history.Observation{
				Session: history.Session{Key: key, ID: "a-1", Provider: "a", Place: place},
				State:   state,
				Reading: history.Read(session.Key{}, "a", &facts),
			}, at)
		}
		timeline.End(key, session.Idle, at.Add(time.Second))
	}
}

// copyDay repeats all that is stored on each of the days before it. Playing them would take minutes.
const copyDay = `
CREATE TEMP TABLE earlier AS WITH RECURSIVE d(n) AS (SELECT 1 UNION SELECT n + 1 FROM d WHERE n + 1 < %d)
	SELECT n * 1000 AS ids, n * 86400000 AS shift FROM d ORDER BY n DESC;
INSERT INTO session SELECT id + ids, key || ' ' || ids, name, provider, title, task, uncounted,
	started - shift, last_seen - shift, place + ids, state, NULL FROM earlier, session;
INSERT INTO place SELECT id + ids, session + ids, dir, branch, model, conversation FROM earlier, place;
INSERT INTO mark SELECT id + ids, counter || ' ' || ids, place + ids, seen - shift, data FROM earlier, mark;
INSERT INTO span SELECT until - shift, place + ids, since - shift, state FROM earlier CROSS JOIN span;
INSERT INTO usage SELECT until - shift, since - shift, place + ids, mark + ids, turns, known, lacks,
	input, cached, output, nano_usd, added, removed FROM earlier CROSS JOIN usage;
`

func fillWithAMillion(b *testing.B, path string, now time.Time) {
	recorder, timeline := openRecorder(b, path, now.Add(-day))
	defer recorder.Close()
	playDay(timeline, now)
	recorder.record(now)
	if _, err := recorder.db.Exec(fmt.Sprintf(copyDay, benchDays)); err != nil {
		b.Fatal(err)
	}
	var spans int
	if err := recorder.db.QueryRow("SELECT count(*) FROM span").Scan(&spans); err != nil || spans < 1_000_000 {
		b.Fatalf("stored %d spans: %v", spans, err)
	}
}

func BenchmarkAMillionTransitions(b *testing.B) {
	now := time.Now()
	full := filepath.Join(b.TempDir(), "history.db")
	fillWithAMillion(b, full, now)

	// A whole day is the most that today can be.
	since := now.Add(-day)
	for name, query := range map[string]history.Query{
		"today": {Since: since},
		"lanes": {Since: since, Lanes: true},
		// The window asks for its bars once, after it has drawn the lanes.
		"bars": {Since: since, Days: history.LastDays(now, 14)},
	} {
		b.Run(name, func(b *testing.B) {
			recorder, _ := openRecorder(b, full, now)
			defer recorder.Close()
			for b.Loop() {
				report, err := recorder.Report(b.Context(), query)
				if err != nil || report.Turns != benchSessions*benchTurns {
					b.Fatalf("counted %d turns: %v", report.Turns, err)
				}
			}
		})
	}

	// This is all that a start does, and it does it beside the rest.
	for name, path := range map[string]string{"start-empty": filepath.Join(b.TempDir(), "history.db"), "start-full": full} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				recorder, _ := openRecorder(b, path, now)
				recorder.record(now)
				recorder.expire(b.Context(), now)
				recorder.Close()
			}
		})
	}
}

func BenchmarkRecordOneTransition(b *testing.B) {
	at := time.Now()
	recorder, timeline := openRecorder(b, filepath.Join(b.TempDir(), "history.db"), at)
	defer recorder.Close()
	states := []session.State{session.Running, session.NeedsApproval}
	for i := 0; b.Loop(); i++ {
		at = at.Add(time.Second)
		facts := session.Facts{Conversation: "c", Tokens: &session.Tokens{Input: int64(i)}, Basis: session.Basis{Since: at}}
		reading := history.Read(session.Key{}, "a", &facts)
		timeline.Observe(history.Observation{Session: history.Session{Key: "k"}, State: states[i%2], Reading: reading}, at)
		recorder.record(at)
	}
}
