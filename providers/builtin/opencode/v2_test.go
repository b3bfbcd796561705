package opencode

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
)

const schema2 = `
PRAGMA journal_mode = wal; PRAGMA synchronous = off;
CREATE TABLE session_v2 (id PRIMARY KEY, parent_id, fork_session_id, title, agent, directory DEFAULT '/shop', project_id DEFAULT 'p',
	time_created, time_updated, time_busy, time_idle, time_archived, cost DEFAULT 0,
	tokens_input DEFAULT 0, tokens_output DEFAULT 0, tokens_reasoning DEFAULT 0, tokens_cache_read DEFAULT 0, tokens_cache_write DEFAULT 0);
CREATE TABLE session_message (id, session_id, type, seq INTEGER PRIMARY KEY AUTOINCREMENT, time_created, time_updated, data)`

// The messages of version 2, in which $T is the time.
const (
	typed2   = `{"text":"ZEBRA please","agents":[]}`
	replied2 = `{"time":{"completed":$T},"model":{"id":"gpt"},"content":[{"type":"text","text":"Sure."}],
		"cost":0.25,"tokens":{"input":800,"output":40,"reasoning":10,"cache":{"read":200}}}`
	calling2 = `{"content":[{"type":"tool","name":"shell","state":{"status":"running"},"time":{"created":$T}}]}`
)

// fixture2 is a watcher of a terminal of version 2 in /shop, on a clock of its own.
type fixture2 struct {
	*watchtest.Rig
	w  *watcher2
	db *sql.DB
}

func newFixture2(t *testing.T) *fixture2 {
	r := watchtest.New(t)
	db, err := sql.Open("sqlite", filepath.Join(r.Home, "opencode.db"))
	r.Must(err)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	_, err = db.Exec(schema2)
	r.Must(err)
	return start2(r, New().(*versions), db)
}

func start2(r *watchtest.Rig, v *versions, db *sql.DB) *fixture2 {
	f := &fixture2{Rig: r, db: db}
	f.w = v.newWatcher2(provider.Agent{Key: session.Key{PID: -7}, Started: r.Now, Home: r.Home, Dir: "/shop"}, r.Post)
	f.Drive(f.w.look)
	f.show(homeTitle)
	return f
}

func (f *fixture2) exec(statement string, args ...any) {
	f.Helper()
	_, err := f.db.Exec(statement, args...)
	f.Must(err)
}

func (f *fixture2) show(title string) {
	f.Tick()
	f.Title = title
	f.LookOnce()
}

func (f *fixture2) create(id string, title any) {
	f.exec(`INSERT INTO session_v2 (id, title, time_created, time_updated) VALUES (?, ?, ?3, ?3)`, id, title, f.Tick().UnixMilli())
}

func (f *fixture2) add(id, kind, data string) {
	at := f.Tick().UnixMilli()
	f.exec(`INSERT INTO session_message (id, session_id, type, time_created, time_updated, data) VALUES (?1, ?2, ?3, ?1, ?1, replace(?4, '$T', ?1))`,
		at, id, kind, data)
}

// open starts a conversation on screen, whose prompt has no reply yet.
func (f *fixture2) open(id, title string) {
	f.create(id, title)
	f.add(id, "user", typed2)
	f.show(titlePrefix + title)
}

func (f *fixture2) finish(id string) {
	f.add(id, "assistant", replied2)
	f.add(id, "idle", `{"outcome":"succeeded"}`)
}

func TestVersion2SeesAnApprovalInAnotherTab(t *testing.T) {
	for _, begun := range []bool{false, true} {
		f := newFixture2(t)
		f.open("a", "Login")
		f.add("a", "assistant", calling2)
		want := session.NeedsApproval
		if begun {
			want = session.Running
			f.Write("shell/p/sh_1.out", "")
			f.Must(os.Chtimes(filepath.Join(f.Home, "shell/p/sh_1.out"), f.Tick(), f.Now))
		}
		f.Want(session.Running, "shell")
		f.show(homeTitle)
		f.Want(want, "shell")
	}
}

func TestVersion2TakesADialogThatLingersForAnswered(t *testing.T) {
	f := newFixture2(t)
	f.open("a", "Login")
	dialog := session.Claim{Source: session.Screen, States: session.SetOf(session.NeedsInput), At: f.Tick()}
	f.add("a", "assistant", `{"content":[{"type":"tool","name":"question","state":{"status":"completed"}}]}`)
	f.LookOnce()
	if got := f.Verdict(dialog).State; got != session.Running {
		t.Errorf("it is %s", got)
	}
}

func TestVersion2TakesNoOneOffRunForItsOwn(t *testing.T) {
	f := newFixture2(t)
	f.create("run", nil)
	f.add("run", "user", `{"text":"ZEBRA"}`)
	f.finish("run")
	f.Look()
	if f.Facts.Conversation != "" {
		t.Errorf("it took %s", f.Facts.Conversation)
	}
	f.create("own", nil) // its title request fails
	f.add("own", "user", typed2)
	f.finish("own")
	f.Want(session.Done, "")
	f.exec(`UPDATE session_v2 SET title = 'Late' WHERE id = 'own'`)
	f.Want(session.Done, "")
}

func TestVersion2WithNoPaneTitleFollowsWhatWasLastPrompted(t *testing.T) {
	f := newFixture2(t)
	f.show("bash")
	f.create("a", "Login")
	f.add("a", "user", typed2)
	f.finish("a")
	f.Want(session.Done, "")
}

func TestVersion2KeepsTheConversationOnShowWhenTheTitleGoes(t *testing.T) {
	f := newFixture2(t)
	f.open("a", "Login")
	f.finish("a")
	f.Want(session.Done, "")
	f.show(homeTitle)
	f.show("") // Ctrl-Z clears it, and fg does not set it again
	f.Look()
	if f.Facts.Conversation != "" {
		t.Errorf("it took %s to be on show", f.Facts.Conversation)
	}
	f.create("b", "Other") // it may also have been turned off
	f.add("b", "user", typed2)
	f.Want(session.Running, "")
}

func TestVersion2KeepsAQuestionThroughALateReportOfItsTurn(t *testing.T) {
	f := newFixture2(t)
	f.open("a", "Login")
	f.add("a", "assistant", strings.Replace(calling2, "shell", questionTool, 1))
	f.Want(session.NeedsInput, questionTool)
	f.Write("agentdeck/-7.json", fmt.Sprintf(`{"shown":"a","activities":[{"id":"a","busy":true,"since":%d}]}`, f.Tick().UnixMilli()))
	f.Want(session.NeedsInput, questionTool)
}

func TestVersion2WaitsForThePanesTitleAfterARestart(t *testing.T) {
	f := newFixture2(t)
	f.open("left", "Login")
	f.finish("left")
	f.Pass(time.Minute)
	f.w.terminals.Leave(f.w.changed)
	f.w = f.w.newWatcher2(f.w.agent, f.Post)
	f.Drive(f.w.look)
	f.LookOnce()
	if f.Facts.Conversation != "" {
		t.Errorf("it took %s to be on show", f.Facts.Conversation)
	}
}

func TestVersion2KeepsWhatARewindDeletesAndLeavesOutWhatAForkCopies(t *testing.T) {
	f := newFixture2(t)
	f.open("a", "Login")
	f.finish("a")
	f.WantInput(1000)

	f.create("fork", "Login (fork #1)")
	f.exec(`UPDATE session_v2 SET fork_session_id = 'a' WHERE id = 'fork'`)
	f.exec(`INSERT INTO session_message (session_id, type, time_created, time_updated, data) SELECT 'fork', type, time_created, time_updated, data FROM session_message`)
	f.exec(`DELETE FROM session_message WHERE session_id = 'a'`)
	f.add("a", "user", typed2)
	f.finish("a")
	f.exec(`UPDATE session_v2 SET tokens_input = 2100 WHERE id = 'a'`) // with the request for its title
	f.WantInput(2000)
	f.w.held = nil // as when AgentDeck starts again
	f.WantInput(2100)

	f.show(titlePrefix + "Login (fork #1)")
	f.Want(session.Idle, "")
	f.add("fork", "user", typed2)
	f.finish("fork")
	f.WantInput(1000)
}

func TestVersion2TakesACompactionForNoNews(t *testing.T) {
	f := newFixture2(t)
	f.open("a", "Login")
	f.finish("a")
	f.Want(session.Done, "")
	before := f.Verdict().At
	f.add("a", "compaction", `{"status":"failed"}`)
	f.Want(session.Running, "")
	f.add("a", "idle", `{"outcome":"failed"}`)
	f.Want(session.Done, "")
	if after := f.Verdict().At; !after.Equal(before) {
		t.Errorf("it was done at %s, and again at %s", before, after)
	}
	v, facts, err := f.w.Explain(t.Context(), filepath.Join(f.Home, "opencode.db"))
	if state, _ := v.Rank(); err != nil || state != session.Done || facts.Tokens.Input != 1000 {
		t.Errorf("explained as %s with %+v, %v", state, facts, err)
	}
}

func TestVersion2ListsNoPromptAsATitleAndNoTask(t *testing.T) {
	f := newFixture2(t)
	f.open("run", "ZEBRA please")
	f.Look()
	if f.Facts.Title != "" || f.Facts.Conversation != "run" {
		t.Errorf("got %+v", f.Facts)
	}
	f.open("named", "Login")
	f.open("task", taskTitle)
	f.exec(`UPDATE session_v2 SET agent = ? WHERE id = 'task'`, taskAgent)
	past, err := f.w.History(t.Context(), f.w.agent, provider.Query{Limit: 9})
	if err != nil || len(past) != 2 || fmt.Sprintf("%s,%s", past[0].Title, past[1].Title) != "Login," {
		t.Errorf("got %+v, %v", past, err)
	}
}

func TestVersion2RepliesFromTheConversationThatWasAsked(t *testing.T) {
	f := newFixture2(t)
	asked := f.Now
	f.open("a", "Login")
	f.open("b", "Other")
	f.add("a", "user", `{"text":"Why? MARK7"}`)
	f.finish("a")
	reply, err := f.w.Reply(t.Context(), f.w.agent, provider.Question{Mark: "MARK7", Asked: asked})
	if err != nil || reply != (provider.Reply{Found: true, Text: "Sure.", Over: true}) {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestADatabaseIsReadWhileItsServerClosesIt(t *testing.T) {
	f := newFixture2(t)
	f.open("a", "Login")
	f.Must(f.db.Close())
	f.Write("opencode.db-wal", "") // which goes after the -shm file
	past, err := f.w.History(t.Context(), f.w.agent, provider.Query{Limit: 9})
	if err != nil || len(past) != 1 {
		t.Errorf("got %+v, %v", past, err)
	}
}

func TestADatabaseIsFoundBehindALinkAndUnderAChannelsName(t *testing.T) {
	f := newFixture2(t)
	f.open("a", "Login") // so far only in the -wal file
	for _, name := range []string{"opencode.db", "opencode-beta.db"} {
		home := t.TempDir()
		link := filepath.Join(home, name)
		_ = os.Symlink(filepath.Join(f.Home, "opencode.db"), link) // Wine makes none, and does not say so
		if _, err := os.Readlink(link); err != nil {
			t.Skip("needs symbolic links: ", err)
		}
		past, err := f.w.History(t.Context(), provider.Agent{Home: home}, provider.Query{Limit: 9})
		if err != nil || len(past) != 1 {
			t.Errorf("as %s: got %+v, %v", name, past, err)
		}
	}
}
