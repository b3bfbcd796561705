package gemini

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentdeck/core/session"
	"agentdeck/providers/builtin/gemini/geminihook"
	"agentdeck/providers/provider/watchtest"
)

func TestAReplyCountsOnceAtItsLastValueEvenIfRemoved(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, strings.Replace(answer("m"), `"output":40`, `"output":1`, 1), answer("m", scheduled("replace")), answer("n"),
		`{"$patch":{"removeIds":["m"]}}`, `{"$rewindTo":"u"}`, `{"$set":{"summary":"Fix 登录"}}`)
	f.Look()
	if got := f.Facts; *got.Tokens != (session.Tokens{Input: 2000, Cached: 400, Output: 100}) ||
		*got.Context != (session.Context{Used: 1000}) || got.CostUSD != nil || got.Model != "flash" || got.Title != "Fix 登录" {
		t.Errorf("got %+v in %+v", got.Tokens, got)
	}
}

func TestASuccessfulEditCountsOnceAndSubagentsCountToo(t *testing.T) {
	f := newFixture(t)
	edit := answer("m", toolCall("c", "replace", "success", edited), toolCall("d", "replace", "cancelled", edited))
	f.write(prompt, edit, edit, answer("n", scheduled("invoke_agent")))
	f.Append("tmp/shop/chats/"+f.id+"/child.jsonl", prompt, edit, answer("last"))
	f.Want(session.Running, "invoke_agent")
	f.WantInput(4000)
	if diff := cmp.Diff(&session.Changes{Files: 1, Added: new(4), Removed: new(2), Paths: []string{filepath.Clean("/src/a")}}, f.Facts.Changes); diff != "" {
		t.Error(diff)
	}
}

func TestABackgroundCommandIsMarkedWhileItsProcessLives(t *testing.T) {
	for pid, want := range map[int]bool{os.Getpid(): true, 1 << 30: false} {
		f := newFixture(t)
		f.write(prompt, answer("m", toolCall("c", "run_shell_command", "success", fmt.Sprintf(`"Command moved to background (PID: %d)."`, pid))), answer("n"))
		f.Look()
		f.w.locator.started = time.Time{} // before the test's own process
		if f.Want(session.Done, ""); f.Facts.Background != want {
			t.Errorf("pid %d: got %v", pid, f.Facts.Background)
		}
	}
}

func TestBadRecordsAreCountedAndLaterOnesStillRead(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, `{"id":"m","timest`, `{"$novelty":1}`, user(strings.Repeat("x", 9<<20)), answer("m"))
	if f.Want(session.Done, ""); f.Facts.Skipped != 3 {
		t.Errorf("skipped %d", f.Facts.Skipped)
	}
}

func TestALongChatShowsItsStateBeforeItsTotals(t *testing.T) {
	f := newFixture(t)
	f.say()
	for range 100 {
		f.write(user(strings.Repeat("x", 100<<10)))
	}
	f.write(prompt, answer("m", scheduled(geminihook.QuestionTool)))
	if again := f.LookOnce(); !again || f.Verdict().State != session.NeedsInput || f.Facts.Tokens != nil {
		t.Errorf("at first: %v with %+v", f.Verdict().State, f.Facts.Tokens)
	}
	f.WantInput(2000)
}

// sampleTurn has the shape of a real one: most of its bytes are a tool's output, which is logged three times.
func sampleTurn(n int) string {
	id, text := fmt.Sprint(n), fmt.Sprintf("%q", strings.Repeat("a line of \"output\" from the command\n", 120))
	read := strings.Replace(toolCall(id, "read_file", "success", text), `"resultDisplay"`, `"result":[`+text+`],"resultDisplay"`, 1)
	return watchtest.Stamp(strings.Join([]string{
		prompt, touched, answer(id), answer(id, scheduled("read_file")), answer(id, read, toolCall(id+"e", "replace", "success", edited)),
		strings.Replace(results, `"ZEBRA"`, text, 1), touched, answer(id + "b"), touched, "",
	}, "\n"), time.Unix(1800000000, 0))
}

func BenchmarkTranscript(b *testing.B) {
	var records strings.Builder
	for n := range 1000 {
		records.WriteString(sampleTurn(n))
	}
	watchtest.Benchmark(b, records.String(), new(transcript))
}

func FuzzTranscriptKeepsNothingOfItsInput(f *testing.F) {
	f.Add(sampleTurn(1))
	f.Add(watchtest.Stamp(strings.Join(append(compression("id"), answer("m", scheduled("x")), `{"$set":{"summary":"s"}}`), "\n"), time.Now()))
	f.Fuzz(func(t *testing.T, records string) {
		watchtest.Feed[transcript](t, records)
	})
}

func TestASubagentsSummaryIsNoTitle(t *testing.T) {
	log := watchtest.Feed[transcript](t, `{"sessionId":"a","kind":"subagent"}`+"\n"+`{"$set":{"summary":"ZEBRA"}}`)
	if log.summary == "" || log.title() != "" {
		t.Errorf("the summary %q gives the title %q", log.summary, log.title())
	}
}
