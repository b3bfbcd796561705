package pi

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider/watchtest"
)

func TestTurnGoesThroughItsToolToDone(t *testing.T) {
	f := newFixture(t)
	f.Want(session.Unknown, "")
	f.write(prompt)
	f.Want(session.Running, "")
	f.write(calls("bash", `"command":"ZEBRA"`))
	f.Want(session.Running, "bash")
	f.write(result(""))
	f.Want(session.Running, "")
	f.Never(session.Done)
	f.write(finished)
	f.Want(session.Done, "")
	at, posts := f.Verdict().At, len(f.Posts)
	if f.Pass(time.Hour); f.LookOnce() || len(f.Posts) != posts || !f.Verdict().At.Equal(at) {
		t.Error("a session at rest set a timer, or posted")
	}
}

func TestScreenTellsADialogFromAnOpenTool(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, calls("bash", ""))
	f.Look()
	for _, state := range []session.State{session.NeedsApproval, session.NeedsInput} {
		if v := f.Verdict(session.Claim{Source: session.Screen, States: session.SetOf(state)}); v.State != state || v.Tool != "bash" {
			t.Errorf("got %+v, want %v", v, state)
		}
	}
}

func TestInterruptIsIdle(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, calls("bash", ""), result(`,"isError":true`), aborted)
	f.Want(session.Idle, "")
	f.Never(session.Done)
}

func TestRetryIsRunningAndOnlyTheLastFailureIsAnError(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, failed)
	f.LookOnce()
	f.write(retry)
	f.Want(session.Running, "")
	f.Never(session.Error)
	f.write(failed)
	f.Want(session.Error, "")
}

func TestQueuedPromptGivesNoDoneInBetween(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, finished)
	f.LookOnce()
	f.write(prompt)
	f.Want(session.Running, "")
	f.Never(session.Done)
}

func TestResumedTurnOfAKilledProcessIsNotRunning(t *testing.T) {
	f := newFixture(t)
	f.Pass(-time.Hour)
	f.open()
	f.write(prompt, finished, prompt, calls("bash", ""))
	f.Pass(2 * time.Hour)
	f.write(`{"type":"session_info","timestamp":"$T","name":"fix login"}`)
	f.Want(session.Idle, "")
	if f.WantReplies(1); f.Facts.Title != "fix login" {
		t.Errorf("title %q", f.Facts.Title)
	}
}

func TestUnknownFormatIsNeverDone(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, chatMessage(`"role":"assistant","stopReason":"paused"`), `{"type":"novel"}`)
	if f.Want(session.Unknown, ""); f.Facts.Skipped != 2 {
		t.Errorf("skipped %d records", f.Facts.Skipped)
	}
}

func TestNumbersIncludeTheCacheAndCompaction(t *testing.T) {
	f := newFixture(t)
	f.turn()
	if c := f.Facts.Context; c == nil || *c != (session.Context{Used: 1060}) || f.Facts.Model != "gpt" || f.Facts.Title != "" {
		t.Errorf("got %+v", f.Facts)
	}
	f.write(`{"type":"compaction","timestamp":"$T","summary":"ZEBRA",` + usage + `}`)
	if f.WantReplies(2); *f.Facts.CostUSD != 0.5 || f.Facts.Context != nil {
		t.Errorf("got %+v", f.Facts)
	}
}

func TestModelWithNoPriceHasNoCost(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, strings.Replace(finished, "0.25", "0", 1))
	if f.WantReplies(1); f.Facts.CostUSD != nil {
		t.Error("it has a cost")
	}
}

func TestOnlySuccessfulEditsCountAndAWriteRemovesUnknownLines(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, calls("edit", `"path":"a"`), result(`,"details":{"patch":"--- a\n+++ a\n@@\n-ZEBRA\n+1\n+2\n"}`),
		calls("write", `"path":"refused","content":"1"`), result(`,"isError":true`), calls("read", `"path":"read"`), result(""))
	f.Look()
	if c := f.Facts.Changes; c.Files != 1 || *c.Added != 2 || *c.Removed != 1 {
		t.Errorf("got %+v", c)
	}
	f.write(calls("write", `"path":"/shop/a","content":"ZEBRA\n2\n3"`), result(""))
	f.Look()
	if c := f.Facts.Changes; c.Files != 1 || *c.Added != 5 || c.Removed != nil {
		t.Errorf("got %+v", c)
	}
}

func TestExtensionSaysWhenATurnHasSettled(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, finished)
	f.say("running", "")
	f.Want(session.Running, "")
	f.say("needs_approval", `,"tool":"bash"`)
	f.Want(session.NeedsApproval, "bash")
	f.Never(session.Done)
	f.say("done", `,"size":9000`)
	if f.Want(session.Done, ""); f.Facts.Context.Size != 9000 || f.Facts.Conversation != "said" || f.Facts.Channel {
		t.Errorf("got %+v", f.Facts)
	}
	f.open()
	f.say("idle", "")
	f.Want(session.Idle, "")
	f.WantReplies(0)
}

func TestBrokenOrOldStatusFallsBackToTheTranscript(t *testing.T) {
	f := newFixture(t)
	f.write(prompt)
	f.say("finished", "")
	f.Want(session.Running, "")
	f.say("done", "")
	old := f.Now.Add(-time.Hour) // from another process that had this pid
	f.Must(os.Chtimes(filepath.Join(f.Home, "agentdeck", "7.json"), old, old))
	f.Want(session.Running, "")
	f.Never(session.Done)
}

func TestDialogOfUnknownKindWaitsForTheScreen(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, calls("ask", ""))
	f.say("needs_input|needs_approval", "")
	f.LookOnce()
	f.Never(session.NeedsApproval)
	if v := f.Verdict(session.Claim{Source: session.Screen, States: session.SetOf(session.NeedsInput)}); v.State != session.NeedsInput {
		t.Errorf("got %+v", v)
	}
	f.Want(session.NeedsApproval, "ask") // with no screen
}

func TestAClockSetBackHidesNoDone(t *testing.T) {
	f := newFixture(t)
	f.SetClockBack(f.turn)
}

func TestAForkCountsOnlyItsOwn(t *testing.T) {
	f := newFixture(t)
	copied := strings.Join([]string{prompt, calls("write", `"path":"a","content":"1"`), result(""), finished}, "\n")
	copied = watchtest.Stamp(copied, f.Tick())
	f.Append(f.name, `{"type":"session","id":"fork","timestamp":"$T","cwd":"/shop","parentSession":"/old.jsonl"}`)
	f.write(copied)
	f.Want(session.Idle, "")
	f.WantReplies(0)
	f.turn()
	if f.WantReplies(1); f.Facts.Changes != nil || *f.Facts.CostUSD != 0.25 {
		t.Errorf("got %+v", f.Facts)
	}
}

func TestAnOlderVersionsEditHasLineCounts(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, calls("edit", `"path":"a"`), result(`,"details":{"diff":"-1 ZEBRA\n+1 a\n+2 b\n 2 -kept\n   ..."}`))
	if f.Look(); *f.Facts.Changes.Added != 2 || *f.Facts.Changes.Removed != 1 {
		t.Errorf("got %+v", f.Facts.Changes)
	}
}
