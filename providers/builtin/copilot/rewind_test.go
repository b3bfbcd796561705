package copilot

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentdeck/core/session"
)

func TestARewindKeepsWhatWasSpent(t *testing.T) {
	f := newFixture(t)
	f.write(usage, usage)
	f.WantInput(2000)
	before := f.Tick()
	f.remove("session-state/first/events.jsonl")
	f.write(usage, record("session.info", `"infoType":"rewind"`))
	f.WantInput(0) // a part of the total is no total

	db, err := sql.Open("sqlite", filepath.Join(f.Home, "session-store.db"))
	f.Must(err)
	defer db.Close()
	_, err = db.Exec(`CREATE TABLE assistant_usage_events (session_id, created_at, input_tokens DEFAULT 1000, cache_read_tokens, output_tokens);
		INSERT INTO assistant_usage_events (session_id, created_at) VALUES ('first', ?1), ('first', ?1), ('other', ?1), ('first', ?2)`,
		before.UTC().Format(time.RFC3339Nano), f.Tick().UTC().Format(time.RFC3339Nano))
	f.Must(err)
	f.write(usage)
	f.WantInput(3000)
}

func TestARewindBringsNoEarlierDoneBack(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.finish()
	f.write(record("session.info", `"infoType":"rewind"`)) // the failed turn after it is gone from the log
	f.Want(session.Idle, "")
	f.ask()
	f.finish()
}

func TestALogThatIsCutBringsNoEarlierDoneBackBeforeTheRewindIsRecorded(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.finish()
	const name = "session-state/first/events.jsonl"
	kept, err := os.ReadFile(filepath.Join(f.Home, name))
	f.Must(err)
	f.Write(name, "")
	f.Look()
	f.Write(name, string(kept))
	f.Want(session.Done, "") // written again, with nothing cut

	f.ask()
	f.write(abort)
	f.working(false)
	f.Want(session.Idle, "")
	interrupted := f.Verdict().At
	for _, content := range []string{string(kept), "", string(kept)} {
		f.Write(name, content)
		f.Want(session.Idle, "")
		if since := f.Verdict().At; since.Before(interrupted) { // that would release the queue
			t.Errorf("idle since %v, want %v", since, interrupted)
		}
	}
	f.ask()
	f.finish()
}
