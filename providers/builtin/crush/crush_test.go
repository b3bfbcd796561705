package crush

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
)

// project is a folder whose database has one conversation.
type project struct {
	*testing.T
	dir string
	db  *sql.DB
}

func newProject(t *testing.T, title string) *project {
	p := &project{T: t, dir: t.TempDir()}
	db, err := sql.Open("sqlite", p.path())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	p.db = db
	p.exec(`CREATE TABLE sessions (id, parent_session_id, title, cost, updated_at)`)
	p.exec(`CREATE TABLE messages (session_id, role, model, created_at, is_summary_message, parts)`)
	p.exec(`INSERT INTO sessions VALUES ('s', NULL, ?, 0, 1)`, title)
	return p
}

func (p *project) path() string { return filepath.Join(p.dir, "crush.db") }

func (p *project) exec(statement string, args ...any) {
	if _, err := p.db.Exec(statement, args...); err != nil {
		p.Fatal(err)
	}
}

// add saves a message, always in the same second. With no reason, it is not finished.
func (p *project) add(role, text, reason string) {
	parts := fmt.Sprintf(`[{"type":"text","data":{"text":%q}}`, text)
	if reason != "" {
		parts += fmt.Sprintf(`,{"type":"finish","data":{"reason":%q,"time":100}}`, reason)
	}
	p.exec(`INSERT INTO messages VALUES ('s', ?, 'm', 100, 0, ?)`, role, parts+"]")
}

func TestTurnsInOneSecondEndAtDifferentTimesAndAKilledReplyHoldsNoneUp(t *testing.T) {
	p := newProject(t, "")
	c := &conversation{id: "s", db: func() *sql.DB { return p.db }}
	p.add("user", "hello", "stop")
	p.add("assistant", "half", "")
	var last time.Time
	for range 2 {
		p.add("user", "again", "stop")
		p.add("assistant", "done", "end_turn")
		r, err := c.Read(t.Context(), time.Time{}, time.Now())
		state, at := r.Verdict.Rank()
		if err != nil || state != session.Done || !at.After(last) {
			t.Fatalf("it is %s since %v, after %v: %v", state, at, last, err)
		}
		last = at
	}
}

func TestATitleThatCopiesThePromptIsHidden(t *testing.T) {
	for title, want := range map[string]string{
		"Garden work": "Garden work", "Paint the": "", "Non-interactive: Paint the fence": "", "Untitled Session": "",
	} {
		p := newProject(t, title)
		p.add("user", "Paint the fence", "stop")
		_, facts, err := new(cli).Explain(t.Context(), p.path())
		if err != nil || facts.Title != want || facts.CostUSD != nil {
			t.Errorf("%q shows as %q, at a cost of %v: %v", title, facts.Title, facts.CostUSD, err)
		}
	}
}

func TestAReplyIsOnlyTheQuestionsOwnLastWords(t *testing.T) {
	for reason, want := range map[string]string{"end_turn": "answer", "canceled": ""} {
		p := newProject(t, "")
		p.add("user", "MARK", "stop")
		p.add("assistant", "look", "tool_use")
		p.add("assistant", "answer", reason)
		p.add("user", "next", "stop")
		p.add("assistant", "other", "end_turn")
		a := provider.Agent{Args: []string{"crush", "-D", p.dir}}
		got, err := new(cli).Reply(t.Context(), a, provider.Question{Mark: "MARK", Asked: time.Unix(100, 0)})
		if err != nil || got != (provider.Reply{Found: true, Text: want, Over: true}) {
			t.Errorf("after %s: %+v, %v", reason, got, err)
		}
	}
}

func TestSafeNeedsSettingsThatTakeTheShellAway(t *testing.T) {
	for _, c := range []struct {
		file, disabled string
		safe           bool
	}{
		{file: ".config/crush/crush.json", disabled: "bash", safe: true},
		{file: "shop/.crush.json", disabled: "bash", safe: true},
		{file: "shop/crush.json", disabled: "fetch"},
		{file: "other/crush.json", disabled: "bash"},
	} {
		r := watchtest.New(t)
		r.Write(c.file, fmt.Sprintf(`{"options":{"disabled_tools":["agent",%q]}}`, c.disabled))
		a := provider.Agent{Dir: filepath.Join(r.Home, "shop"), Env: map[string]string{"HOME": r.Home}}
		if err := new(cli).CheckSafe(t.Context(), a, ""); (err == nil) != c.safe {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
