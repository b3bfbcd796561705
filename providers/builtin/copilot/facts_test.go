package copilot

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentdeck/core/session"
	"agentdeck/providers/provider/watchtest"
)

const edit = `"fileEdits":[{"path":"a.txt"},{"path":"/src/b.txt"}],"toolTelemetry":{"metrics":{"linesAdded":5,"linesRemoved":1}},`

func TestTokensCountEachCallOnceAndThereIsNoCost(t *testing.T) {
	f := newFixture(t)
	f.write(usage, sub(record("session.usage_record", `"usage":{"inputTokens":30,"outputTokens":3}`)),
		record("subagent.completed", `"totalTokens":33`), record("model.model_call_success", `"usage":{"inputTokens":100}`),
		record("session.shutdown", `"usage":{"inputTokens":1030}`))
	if f.Look(); *f.Facts.Context != (session.Context{Used: 1000, Size: 9000}) {
		t.Errorf("got %+v", f.Facts.Context)
	}
	f.write(record("session.compaction_complete", `"postCompactionTokens":70,"compactionTokensUsed":{"inputTokens":100,"outputTokens":5}`))
	f.Look()
	if *f.Facts.Tokens != (session.Tokens{Input: 1130, Cached: 200, Output: 58}) || f.Facts.Context.Used != 70 || f.Facts.CostUSD != nil {
		t.Errorf("got %+v, %+v, cost %v", f.Facts.Tokens, f.Facts.Context, f.Facts.CostUSD)
	}
}

func TestTheModelIsTheMainAgents(t *testing.T) {
	f := newFixture(t)
	f.write(record("session.model_change", `"newModel":"big"`), sub(record("session.model_change", `"newModel":"small"`), reply))
	if f.Look(); f.Facts.Model != "big" {
		t.Errorf("got %q", f.Facts.Model)
	}
}

func TestOnlyStructuredEditsAreChanges(t *testing.T) {
	f := newFixture(t)
	f.write(record("session.start", `"context":{"cwd":"/src"}`), result("a", `"toolTelemetry":{"metrics":{"linesAdded":9}},`), sub(result("b", edit)))
	f.Look()
	want := &session.Changes{Files: 2, Added: new(5), Removed: new(1), Paths: []string{filepath.Clean("/src/a.txt"), filepath.Clean("/src/b.txt")}}
	if diff := cmp.Diff(want, f.Facts.Changes); diff != "" {
		t.Error(diff)
	}
	f.write(result("c", `"fileEdits":[{"path":"a.txt"}],`))
	if f.Look(); f.Facts.Changes.Added != nil {
		t.Errorf("a total with an unknown part is %d", *f.Facts.Changes.Added)
	}
}

func TestATitleIsOnlyOneThatTheUserSet(t *testing.T) {
	f := newFixture(t)
	for _, step := range []struct{ file, want string }{
		{"id: first\nname: |-\n  ZEBRA\n  user_named: true\nuser_named: false\n", ""},
		{"id: first\r\nname: '修复: login'\r\nuser_named: true\r\n", "修复: login"},
		{"", "修复: login"}, // caught while being rewritten
	} {
		f.Write("session-state/first/workspace.yaml", step.file)
		if f.Look(); f.Facts.Title != step.want {
			t.Errorf("%q: got %q", step.file, f.Facts.Title)
		}
	}
}

func TestBadRecordsAreCountedAndLaterOnesStillCount(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.write([]string{`{"type":"abo`, `7`, `{"type":"abort"}`}, record("ZEBRA", ""), record("abort", `"x":%q`, strings.Repeat("x", 9<<20)), usage)
	if f.finish(); f.Facts.Skipped != 5 || f.Facts.Tokens.Output != 50 {
		t.Errorf("got %+v", f.Facts)
	}
}

// history returns n turns whose tool edits a 4 KB file.
func history(n int, at time.Time) string {
	diff := fmt.Sprintf(`"diff":%q,`, strings.Repeat("some line of code\n", 220))
	turn := slices.Concat(prompt, usage, tool("a", "edit"), request("a"), answer("a"), result("a", diff+edit), usage, reply)
	return strings.Repeat(watchtest.Stamp(strings.Join(turn, "\n"), at)+"\n", n)
}

func TestALongLogGivesItsStateBeforeItsTotals(t *testing.T) {
	const turns = 2000
	f := newFixture(t)
	f.write([]string{history(turns, f.Tick())})
	f.Pass(time.Minute)
	f.Want(session.Done, "")
	if first := f.Posts[0].Facts; f.States[0] != session.Done || first.Tokens != nil || first.Changes != nil || f.Facts.Tokens.Output != turns*100 {
		t.Errorf("got %+v, then %+v", first, f.Facts)
	}
}

func BenchmarkEvents(b *testing.B) { watchtest.Benchmark(b, history(2000, time.Now()), new(events)) }

func FuzzEvents(f *testing.F) {
	f.Add(history(1, time.Now()))
	f.Add(watchtest.Stamp(strings.Join(slices.Concat(failure, abort, prompt, subagent("started", "b"), tool("a", "bash"), request("a")), "\n"), time.Now()))
	f.Fuzz(func(t *testing.T, records string) {
		c := watchtest.Feed[conversation](t, records)
		c.facts()
		c.verdict(session.Claim{}, time.Now())
	})
}

func TestAnEarlierVersionsTotalsComeOnlyAtTheEndOfEachRun(t *testing.T) {
	shutdown := func(requests int) []string {
		return record("session.shutdown", `"modelMetrics":{"gpt":{"requests":{"count":%d},"usage":{"inputTokens":%[1]d000}}}`, requests)
	}
	resume, compaction := record("session.resume", ""), record("session.compaction_complete", `"compactionTokensUsed":{"inputTokens":7}`)
	for _, secondTotal := range []int{1, 3} { // of the run alone, or with the one before
		f := newFixture(t)
		f.write(prompt, reply, compaction, prompt, reply)
		f.WantInput(0)
		f.write(shutdown(2), resume)
		f.WantInput(2000)
		f.write(prompt, reply)
		f.WantInput(0)
		f.write(shutdown(secondTotal))
		f.WantInput(3000)
		f.write(resume, prompt, reply, resume, prompt, reply, shutdown(1)) // one run was killed
		f.WantInput(0)
	}
}

func TestAnEarlierVersionNamesEditedFilesInItsTelemetry(t *testing.T) {
	f := newFixture(t)
	f.write(result("a", `"success":true,"toolTelemetry":{"metrics":{"linesAdded":2,"linesRemoved":1},"restrictedProperties":{"filePaths":"[\"/a\"]"}},`))
	if f.Look(); f.Facts.Changes == nil || f.Facts.Changes.Files != 1 || *f.Facts.Changes.Added != 2 {
		t.Errorf("got %+v", f.Facts.Changes)
	}
}
