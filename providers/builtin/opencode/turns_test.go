package opencode

import (
	"testing"

	"agentdeck/core/session"
)

// aside writes a message in the person's name that has one part, and opens the reply to it.
func (f *fixture) aside(part string) {
	at := f.message(`{"role":"user"}`)
	f.exec(`INSERT INTO part VALUES (?1 || ?2, ?1 || ?2, ?1, ?3)`, at, f.id, part)
	f.step()
}

func TestAShellCommandOrCompactionIsRunningAndNoNews(t *testing.T) {
	for end, want := range map[string]session.State{stop: session.Done, abort: session.Idle} {
		f := inTurn(t)
		f.end(end)
		f.Want(want, "")
		before := f.Verdict()
		for part, asideEnd := range map[string]string{
			`{"type":"compaction","auto":false}`:                                                    stop + `,"summary":true`,
			`{"type":"text","synthetic":true,"text":"The following tool was executed by the user"}`: `"cost":0`,
		} {
			f.aside(part)
			f.Want(session.Running, "")
			f.end(asideEnd)
			if f.Want(want, ""); f.Verdict() != before {
				t.Errorf("%+v became %+v", before, f.Verdict())
			}
		}
	}
}

func TestAForkCountsOnlyItsOwnAndAnUndoKeepsWhatWasSpent(t *testing.T) {
	f := inTurn(t)
	f.tool("write", "completed", `,"input":{"content":"a"},"metadata":{"filepath":"/shop/a","exists":false}`)
	f.end(stop)
	f.exec(`UPDATE message SET data = json_patch(data, ?) WHERE time_created = ?`,
		`{"cost":0.25,"tokens":{"input":800,"output":40,"reasoning":10,"cache":{"read":200,"write":10}}}`, f.reply)
	f.exec(`UPDATE session SET time_created = ?1; UPDATE message SET time_updated = ?1`, f.tick()) // as if they were copied now
	f.w.held = nil
	f.Want(session.Idle, "")
	f.WantReplies(0)
	f.ask()
	f.end(stop)
	if f.WantReplies(1); f.Facts.Changes != nil || *f.Facts.CostUSD != 0.25 {
		t.Errorf("got %+v", f.Facts)
	}
	f.exec(`UPDATE session SET cost = 0.25, tokens_input = 800, tokens_cache_read = 200, tokens_cache_write = 10, tokens_output = 40, tokens_reasoning = 10`)
	f.WantReplies(1)
}

// A fork's totals grow only with the parts of a reply, which are copied after the reply itself.
func TestAHalfCopiedForkHasSpentNothing(t *testing.T) {
	f := newFixture(t)
	f.open("fork", "fix login (fork #1)")
	f.exec(`UPDATE message SET data = json_patch(data, ?) WHERE time_created = ?`,
		`{"cost":0.25,"tokens":{"input":800,"output":40,"reasoning":10,"cache":{"read":200,"write":10}}}`, f.reply)
	f.exec(`UPDATE session SET time_created = ?1; UPDATE message SET time_updated = ?1`, f.tick())
	f.w.held = nil
	f.WantReplies(0)
	f.end(stop)
	f.WantReplies(0)
}
