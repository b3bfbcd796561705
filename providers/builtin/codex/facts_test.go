package codex

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider/watchtest"
)

func TestEachResponseCountsOnceAndRunningTotalsNever(t *testing.T) {
	f := newFixture(t)
	if f.Look(); f.Facts.Tokens != nil {
		t.Errorf("before any response: %+v", f.Facts.Tokens)
	}
	f.write(usageOf("a"), tokenCount, usageOf("a"), usageOf("b"), tokenCount, tokenCount)
	if f.Look(); *f.Facts.Tokens != (session.Tokens{Input: 2000, Cached: 400, Output: 100}) || f.Facts.CostUSD != nil {
		t.Errorf("got %+v at cost %v", f.Facts.Tokens, f.Facts.CostUSD)
	}
}

func TestAForkCountsOnlyItsOwnWork(t *testing.T) {
	for name, copies := range map[string]bool{"replaying its parent": true, "inheriting only totals": false} {
		t.Run(name, func(t *testing.T) {
			f := newEmbedded(t)
			old := uuid(f.Tick())
			f.write(meta(f.open(), `,"forked_from_id":"parent"`), tokenCount)
			if copies {
				f.write(started(old), usageOf("copied"), fileChange, complete)
			}
			if f.Want(session.Idle, ""); f.Facts.Tokens != nil || f.Facts.Changes != nil {
				t.Errorf("unused, it has %+v and %+v", f.Facts.Tokens, f.Facts.Changes)
			}
			f.begin()
			f.finish()
			f.WantInput(1000)
		})
	}
}

func TestLimitsAreLabelledByTheirStatedLength(t *testing.T) {
	f := newFixture(t)
	f.write(tokenCount)
	want := []session.Limit{{WindowMinutes: 10080, UsedPercent: 12.5, ResetsAt: time.Unix(1800000000, 0), At: f.Now}}
	f.write(event(`"type":"token_count","info":null,"rate_limits":{"primary":null}`))
	f.Look()
	if diff := cmp.Diff(want, f.Facts.Limits); diff != "" || *f.Facts.Context != (session.Context{Used: 1050, Size: 475000}) {
		t.Errorf("context %+v; limits: %s", f.Facts.Context, diff)
	}
}

func TestOnlyCompletedPatchesAreChanges(t *testing.T) {
	f := newFixture(t)
	f.write(fileChange, strings.Replace(fileChange, `"completed"`, `"declined"`, 1),
		item(`"type":"FileChange","status":"completed","changes":{"/src/c":{"type":"delete","content":"x\ny\n"}}`))
	f.Look()
	paths := []string{filepath.FromSlash("/src/a"), filepath.FromSlash("/src/b"), filepath.FromSlash("/src/c")}
	want := &session.Changes{Files: 3, Added: new(5), Removed: new(3), Paths: paths}
	if diff := cmp.Diff(want, f.Facts.Changes); diff != "" {
		t.Error(diff)
	}
}

func TestAScriptIsNamedForTheToolThatItCalls(t *testing.T) {
	for code, want := range map[string]string{
		"// @exec: {}\ntext(await tools.exec_command({cmd: 'ZEBRA'}))":                            "exec_command",
		"const p = `tools.ZEBRA(\n` + \"\\\"tools.ZEBRA(\" // tools.ZEBRA(\ntools.apply_patch(p)": "apply_patch",
		"text('ZEBRA')": "exec",
	} {
		f := newFixture(t)
		f.begin()
		f.write(script("c", code))
		f.Want(session.Running, want)
	}
}

func TestACommandThatOutlivesItsTurnIsMarked(t *testing.T) {
	for _, result := range []string{`{"wall_time_seconds":0.3,"session_id":24017,"output":""}`, "Process running with session ID 24017\nOutput:"} {
		f := newFixture(t)
		f.begin()
		f.write(script("c", "tools.exec_command()"), output("c", result))
		f.finish()
		if f.Want(session.Done, ""); !f.Facts.Background {
			t.Errorf("no mark for %s", result)
		}
		f.write(item(`"type":"CommandExecution","process_id":"24017","status":"completed"`))
		if f.Want(session.Done, ""); f.Facts.Background {
			t.Error("the mark outlived the command")
		}
	}
}

func TestBadRecordsAreCountedAndLaterOnesStillRead(t *testing.T) {
	f := newFixture(t)
	f.begin()
	f.write(`{"timestamp":"$T","type":"event_m`, record("novelty", ""), `[]`, output("c", strings.Repeat("x", 9<<20)))
	f.finish()
	if f.Want(session.Done, ""); f.Facts.Skipped != 4 {
		t.Errorf("skipped %d", f.Facts.Skipped)
	}
	f.WantInput(1000)
}

func TestALongRolloutShowsItsStateBeforeItsTotals(t *testing.T) {
	f := newFixture(t)
	f.write(usageOf("first"))
	for range 100 {
		f.write(output("c", strings.Repeat("x", 100<<10)))
	}
	f.begin()
	f.finish()
	f.Pass(time.Second)
	if again := f.LookOnce(); !again || f.Verdict().State != session.Done || f.Facts.Tokens != nil {
		t.Errorf("at first: %v with %+v", f.Verdict().State, f.Facts.Tokens)
	}
	f.WantInput(2000)
}

// sampleTurn has the shape of a real one: most of its bytes are a tool's output, which is logged twice.
func sampleTurn(n int) string {
	id, text := fmt.Sprint(n), strings.Repeat("a line of \"output\" from the command\n", 120)
	return watchtest.Stamp(strings.Join([]string{
		started(id), record("turn_context", `"turn_id":"`+id+`","cwd":"/src","model":"m"`), prompt,
		script(id, `text(await tools.exec_command({"cmd":"make"}))`), usageOf(id + "a"),
		item(fmt.Sprintf(`"type":"CommandExecution","process_id":"1","aggregated_output":%q`, text)),
		output(id, text), tokenCount, fileChange, usageOf(id + "b"), tokenCount, complete, "",
	}, "\n"), time.Unix(1800000000, 0))
}

func BenchmarkRollout(b *testing.B) {
	var records strings.Builder
	for n := range 1000 {
		records.WriteString(sampleTurn(n))
	}
	watchtest.Benchmark(b, records.String(), new(rollout))
}

func FuzzRolloutKeepsNothingOfItsInput(f *testing.F) {
	f.Add(sampleTurn(1))
	f.Add(watchtest.Stamp(strings.Join([]string{meta("a", `,"forked_from_id":"b"`), started("c"), question, toolCall("d", "e")}, "\n"), time.Now()))
	f.Fuzz(func(t *testing.T, records string) {
		kept := watchtest.Feed[rollout](t, records)
		if v := kept.turn.Final(turn.Context{Step: kept.task.step()}); v.Transcript.States == 0 {
			t.Errorf("no claim for %+v", kept.turn)
		}
	})
}
