package opencode

import (
	"fmt"
	"testing"
	"time"

	"agentdeck/core/session"
)

func TestWhatWasUndoneBeforeAgentDeckLookedStaysSpent(t *testing.T) {
	f := inTurn(t)
	f.end(stop)
	f.exec(`CREATE TABLE event (aggregate_id, seq INTEGER PRIMARY KEY, type, data)`)
	event := func(kind, data string) {
		f.exec(`INSERT INTO event (aggregate_id, type, data) VALUES (?, ?, ?)`, f.id, kind, data)
	}
	const paid = `"cost":0.25,"tokens":{"input":800,"output":40,"reasoning":10,"cache":{"read":200,"write":10}}`
	for id, created := range map[string]int64{"kept": f.tick(), "undone": f.tick(), "copied": 1} {
		for _, usage := range []string{`"cost":0`, paid, paid} {
			event("message.updated.1", fmt.Sprintf(`{"info":{"id":%q,"time":{"created":%d},%s}}`, id, created, usage))
		}
		if id != "kept" {
			event("message.removed.1", fmt.Sprintf(`{"messageID":%q}`, id))
		}
	}
	f.w.held = nil // as when AgentDeck starts again
	f.WantReplies(2)
	if *f.Facts.CostUSD != 0.5 {
		t.Errorf("the cost is %v", *f.Facts.CostUSD)
	}
}

// undoneInterrupt finishes one turn and interrupts the next. Then it deletes that, as what follows an undo does.
func undoneInterrupt(t *testing.T) (f *fixture, interrupted time.Time) {
	f = inTurn(t)
	f.end(stop)
	kept := f.reply
	f.ask()
	f.end(abort)
	f.Want(session.Idle, "")
	f.exec(`CREATE TABLE event (aggregate_id, seq INTEGER PRIMARY KEY, type, data);
		INSERT INTO event (aggregate_id, type, data)
			SELECT session_id, 'message.updated.1', json_object('info', json_set(data, '$.id', id, '$.time.created', time_created))
			FROM message WHERE time_created > ?1;
		INSERT INTO event (aggregate_id, type, data)
			SELECT session_id, 'message.removed.1', json_object('messageID', id) FROM message WHERE time_created > ?1;
		DELETE FROM message WHERE time_created > ?1`, kept)
	return f, f.Verdict().At
}

func TestAnUndoBringsNoEarlierDoneBack(t *testing.T) {
	for name, restarts := range map[string]bool{"watched": false, "after a restart": true} {
		t.Run(name, func(t *testing.T) {
			f, interrupted := undoneInterrupt(t)
			if restarts {
				f.w.held = nil
			}
			f.Want(session.Idle, "")
			f.aside(`{"type":"text","synthetic":true,"text":"The following tool was executed by the user"}`)
			f.Want(session.Running, "")
			f.end(`"cost":0`)
			f.Want(session.Idle, "")
			if since := f.Verdict().At; !since.Equal(interrupted) { // an earlier time would release the queue
				t.Errorf("idle since %v, want %v", since, interrupted)
			}
			f.ask()
			f.end(stop)
			f.Want(session.Done, "")
			f.w.held = nil
			f.Want(session.Done, "")
		})
	}
}

func TestAnUndoEndsDoneBeforeItIsCarriedOut(t *testing.T) {
	f := inTurn(t)
	f.end(stop)
	f.Want(session.Done, "")
	f.exec(`ALTER TABLE session ADD revert; UPDATE session SET revert = '{}'`)
	f.Want(session.Idle, "")
	f.exec(`UPDATE session SET revert = NULL`) // a redo is no news
	f.Want(session.Idle, "")
	f.ask()
	f.end(stop)
	f.Want(session.Done, "")
}

func TestVersion2sUndoEndsDoneBeforeItIsCarriedOut(t *testing.T) {
	f := newFixture2(t)
	f.open("a", "Login")
	f.finish("a")
	f.Want(session.Done, "")
	f.exec(`ALTER TABLE session_v2 ADD revert; UPDATE session_v2 SET revert = '{}'`)
	f.Want(session.Idle, "")
	f.exec(`UPDATE session_v2 SET revert = NULL`) // a redo is no news
	f.Want(session.Idle, "")
	f.add("a", "user", typed2)
	f.finish("a")
	f.Want(session.Done, "")
}
