package opencode

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/provider/watchtest"
)

const schema = `
PRAGMA journal_mode = wal; PRAGMA synchronous = off;
CREATE TABLE session (id PRIMARY KEY, parent_id, title, directory DEFAULT '/shop', time_created, time_updated, cost DEFAULT 0,
	tokens_input DEFAULT 0, tokens_output DEFAULT 0, tokens_reasoning DEFAULT 0, tokens_cache_read DEFAULT 0, tokens_cache_write DEFAULT 0);
CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
CREATE TABLE part (id PRIMARY KEY, message_id, time_updated, data);
CREATE INDEX by_session ON message (session_id, time_created, id);
CREATE INDEX by_message ON part (message_id, id)`

// fixture is a watcher of a process in /shop, on a clock of its own.
type fixture struct {
	*watchtest.Rig
	w   *watcher
	db  *sql.DB
	run string
	// id is the session that is written to, and reply its open message.
	id    string
	reply int64
}

func newFixture(t *testing.T) *fixture {
	r := watchtest.New(t)
	db, err := sql.Open("sqlite", filepath.Join(r.Home, "opencode.db"))
	r.Must(err)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	f := start(r, New().(*versions).cli, db, "first")
	f.exec(schema)
	f.boot()
	return f
}

func start(r *watchtest.Rig, c *cli, db *sql.DB, run string) *fixture {
	f := &fixture{Rig: r, db: db, run: run}
	f.w = c.newWatcher(provider.Agent{Key: session.Key{PID: -7}, Started: r.Now, Home: r.Home, Dir: "/shop"}, r.Post)
	f.Drive(f.w.look)
	return f
}

// neighbour starts a second process in the same folder.
func (f *fixture) neighbour(at time.Time) *fixture {
	r := watchtest.New(f.T)
	r.Home, r.Now = f.Home, at
	other := start(r, f.w.cli, f.db, "second")
	other.Now = f.Now
	other.boot()
	return other
}

func (f *fixture) boot() { f.log(`"creating instance" directory=/shop`) }

func (f *fixture) log(message string) {
	f.Append("log/opencode.log", "timestamp=$T level=INFO run="+f.run+" message="+message)
}

func (f *fixture) exec(statement string, args ...any) {
	f.Helper()
	_, err := f.db.Exec(statement, args...)
	f.Must(err)
}

func (f *fixture) tick() int64 { return f.Tick().UnixMilli() }

func (f *fixture) create(id string, parent any, title string) {
	f.id = id
	f.exec(`INSERT INTO session (id, parent_id, title, time_created, time_updated) VALUES (?, ?, ?, ?4, ?4)`, id, parent, title, f.tick())
}

func (f *fixture) show(title string) {
	f.Tick()
	f.Title = title
	f.LookOnce()
}

// open starts a conversation on screen, with a turn under way.
func (f *fixture) open(id, title string) {
	f.create(id, nil, title)
	f.ask()
	f.show("OC | " + title)
}

func (f *fixture) message(data string) int64 {
	at := f.tick()
	f.exec(`INSERT INTO message VALUES (?1 || ?2, ?2, ?1, ?1, ?3)`, at, f.id, data)
	return at
}

func (f *fixture) prompt() {
	f.message(`{"role":"user","agent":"plan","model":{"providerID":"mock","modelID":"gpt"},"summary":{"diffs":[{"file":"ZEBRA"}]}}`)
}

func (f *fixture) step() {
	f.log("loop session.id=" + f.id + " step=0")
	f.reply = f.message(`{"role":"assistant","modelID":"gpt"}`)
}

func (f *fixture) ask() {
	f.prompt()
	f.step()
}

// tool writes the open reply's one tool call.
func (f *fixture) tool(name, status, more string) {
	at := f.tick()
	f.exec(`REPLACE INTO part VALUES (?1 || ?2, ?1 || ?2, ?3, ?4)`, f.reply, f.id, at,
		fmt.Sprintf(`{"type":"tool","tool":%q,"state":{"status":%q,"time":{"start":%d},"title":"ZEBRA"%s}}`, name, status, at, more))
}

// end completes the open reply.
func (f *fixture) end(fields string) {
	at := f.tick()
	f.exec(`UPDATE message SET time_updated = ?, data = json_patch(data, ?) WHERE id = ? || ?`,
		at, fmt.Sprintf(`{"time":{"completed":%d},"tokens":{"total":1060},%s}`, at, fields), f.reply, f.id)
	f.exec(`UPDATE session SET cost = cost + 0.25, tokens_input = tokens_input + 800, tokens_cache_read = tokens_cache_read + 200,
		tokens_cache_write = tokens_cache_write + 10, tokens_output = tokens_output + 40, tokens_reasoning = tokens_reasoning + 10 WHERE id = ?`, f.id)
}

const (
	stop      = `"finish":"stop"`
	toolCalls = `"finish":"tool-calls"`
	abort     = `"error":{"name":"MessageAbortedError"}`
)

// say writes the plugin's status.
func (f *fixture) say(activities ...activity) {
	data, err := json.Marshal(status{activities})
	f.Must(err)
	f.Write("agentdeck/-7.json", string(data))
}

func screen(states session.StateSet) session.Claim {
	return session.Claim{Source: session.Screen, States: states}
}
