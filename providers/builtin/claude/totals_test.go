package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentdeck/core/session"
	"agentdeck/providers/provider/watchtest"
)

const (
	created = `"type":"create","filePath":"a.txt","content":"ZEBRA\n2\n3\n4\n5\n","structuredPatch":[]`
	edited  = `"filePath":"/src/a.txt","structuredPatch":[{"lines":[" 1","-ZEBRA","+a","+b"]},{"lines":["+++c"]}]`
)

func TestEachMessageCountsOnceAtItsLastValue(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, reply("a", 1), reply("b", 7), reply("a", 50), apiError, strings.ReplaceAll(reply("c", 9), "opus", "<synthetic>"))
	f.subagent("1", strings.ReplaceAll(reply("d", 3), "opus", "haiku"))
	f.Look()
	if want := (session.Tokens{Input: 3 * 420, Cached: 3 * 300, Output: 60}); *f.Facts.Tokens != want || f.Facts.Model != "opus" {
		t.Errorf("got %+v by %s, want %+v", *f.Facts.Tokens, f.Facts.Model, want)
	}
}

func TestAMessageCutShortIsNotCounted(t *testing.T) {
	f := newFixture(t)
	f.write(reply("a", 50), reply("b", 1), `{"isAbortedMidStream":true,`+reply("b", 1)[1:])
	if f.Look(); *f.Facts.Tokens != (session.Tokens{Input: 420, Cached: 300, Output: 50}) {
		t.Errorf("got %+v", f.Facts.Tokens)
	}
}

func TestContextIsTheLastRequestAndHasNoSize(t *testing.T) {
	f := newFixture(t)
	f.write(reply("a", 1), reply("b", 1))
	if f.Look(); *f.Facts.Context != (session.Context{Used: 420}) {
		t.Errorf("got %+v", f.Facts.Context)
	}
	f.write(compacted)
	if f.Look(); f.Facts.Context.Used != 30 {
		t.Errorf("after compaction: %+v", f.Facts.Context)
	}
}

func TestOnlyStructuredEditsAreChanges(t *testing.T) {
	f := newFixture(t)
	f.write(result("a", `"stdout":"+ZEBRA"`), result("b", `"type":"text","filePath":"read.txt"`))
	if f.Look(); f.Facts.Changes != nil {
		t.Errorf("got %+v", f.Facts.Changes)
	}
	f.write(result("c", created))
	f.subagent("1", result("d", edited))
	f.Look()
	want := &session.Changes{Files: 1, Added: new(8), Removed: new(1), Paths: []string{filepath.Clean("/src/a.txt")}}
	if diff := cmp.Diff(want, f.Facts.Changes); diff != "" {
		t.Error(diff)
	}
}

func TestCostIsTheSavedFigureUntilAReplyOutdatesIt(t *testing.T) {
	f := newFixture(t)
	f.write(reply("a", 50), costState, costState)
	if f.Look(); f.Facts.CostUSD == nil || *f.Facts.CostUSD != 1.25 {
		t.Errorf("got %v", f.Facts.CostUSD)
	}
	for _, record := range []string{reply("b", 50), `{"type":"cost-state","totalCostUSD":2,"hasUnknownModelCost":true}`} {
		f.write(record)
		if f.Look(); f.Facts.CostUSD != nil {
			t.Errorf("got %v after %s", *f.Facts.CostUSD, record)
		}
	}
}

func TestATitleIsTheUsersOrTheModels(t *testing.T) {
	for source, want := range map[string]string{"user": "name", "auto": "name", "derived": "", "": ""} {
		f := newFixture(t)
		f.set(fields{"name": "name", "nameSource": source})
		if f.Look(); f.Facts.Title != want {
			t.Errorf("source %q: got %q, want %q", source, f.Facts.Title, want)
		}
	}
}

func TestAgentsInOneFolderKeepTheirOwnNumbers(t *testing.T) {
	f := newFixture(t)
	f.write(reply("a", 5))
	f.writeTo("other", reply("b", 70))
	if f.Look(); f.Facts.Tokens.Output != 5 {
		t.Errorf("got %+v", f.Facts.Tokens)
	}
	f.set(fields{"sessionId": "../-elsewhere/other"})
	if f.Look(); f.Facts.Tokens != nil {
		t.Errorf("a path was taken for an id: %+v", f.Facts.Tokens)
	}
}

func TestATranscriptThatMovesIsFollowed(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.write(toolUse("a", "Bash"))
	f.Must(os.Rename(filepath.Join(f.Home, "projects", "-elsewhere"), filepath.Join(f.Home, "projects", "-worktree")))
	f.Want(session.Running, "Bash")
}

func TestBadRecordsAreCountedAndLaterOnesStillCount(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.write(`{"type":"user","mess`, `[]`, `{"type":"ZEBRA"}`, `{"type":"assistant","timestamp":7}`,
		result("a", `"stdout":"`+strings.Repeat("x", 9<<20)+`"`), `{"type":"api-request-blob"}`)
	if f.finish(); f.Facts.Skipped != 5 || f.Facts.Tokens.Output != 50 {
		t.Errorf("got %+v", f.Facts)
	}
}

// history returns n turns whose tool reads a 4 KB file.
func history(n int, at time.Time) string {
	var b strings.Builder
	read := `"file":{"content":"` + strings.Repeat(`some line of code\n`, 220) + `"}`
	for i := range n {
		id := fmt.Sprint(i)
		fmt.Fprintln(&b, watchtest.Stamp(strings.Join([]string{prompt, toolUse(id, "Read"), result(id, read), result(id, edited), reply(id, 50), turnEnd}, "\n"), at))
	}
	return b.String()
}

func TestALongTranscriptGivesItsStateBeforeItsTotals(t *testing.T) {
	const turns = 2000
	f := newFixture(t)
	f.write(history(turns, f.Tick()))
	f.Pass(time.Second)
	f.Want(session.Done, "")
	first := f.Posts[0]
	if f.States[0] != session.Done || first.Facts.Tokens != nil || first.Facts.Changes != nil || !cmp.Equal(first.Claims, f.Posts[1].Claims) {
		t.Errorf("first post: %+v %+v", first, first.Facts)
	}
	if kept := len(f.w.conv.main.recent); f.Facts.Tokens.Output != turns*100 || kept > recentMessages {
		t.Errorf("got %+v, keeping %d ids", f.Facts.Tokens, kept)
	}
}

func BenchmarkTranscript(b *testing.B) {
	watchtest.Benchmark(b, history(2000, time.Now()), new(transcript))
}

// FuzzTranscript checks that no records panic, and that none is referred to after its buffer is reused.
func FuzzTranscript(f *testing.F) {
	f.Add(history(1, time.Now()))
	f.Add(watchtest.Stamp(strings.Join([]string{apiError, costState, interruption, result("a", created), started("a", "Bash"), toolUse("b", "Edit")}, "\n"), time.Now()))
	f.Fuzz(func(t *testing.T, records string) {
		c := conversation{main: *watchtest.Feed[log](t, records)}
		c.facts()
		(&watcher{conv: &c}).verdict(time.Now())
	})
}

func TestAMessageRepeatedLaterOrByASubagentCountsOnce(t *testing.T) {
	f := newFixture(t)
	for i := range 2 * recentMessages {
		f.write(reply(fmt.Sprint(i), 1))
	}
	f.write(reply("0", 1))
	f.subagent("1", reply("1", 1))
	if f.Look(); f.Facts.Tokens.Output != 2*recentMessages {
		t.Errorf("got %+v", f.Facts.Tokens)
	}
}

func TestASubagentThatWasSetAsideCountsOnceWhenItGoesOn(t *testing.T) {
	f := newFixture(t)
	f.ask()
	const many = 2 * maxActive
	for i := range many {
		f.subagent(strconv.Itoa(i), reply("first"+strconv.Itoa(i), 1))
	}
	f.Want(session.Running, "")
	f.subagent("7", toolUse("again", "Bash"))
	f.Want(session.Running, "Bash")
	if got := f.Facts.Tokens.Output; got != many+50 {
		t.Errorf("got %d tokens out, want %d", got, many+50)
	}
}
