package crush

import (
	"cmp"
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/builtin/sqlite"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

const (
	// readGap is the least time between two readings. The CLI saves a reply anew for each word.
	readGap = 100 * time.Millisecond
	// commitDelay is how long after its file has changed a commit may become visible.
	commitDelay = 2 * time.Second
)

// watcher follows one process through the conversations that it shows.
type watcher struct {
	follow.Watcher
	agent provider.Agent
	owner *follow.Owner
	// db is open during a look, if the project has a database.
	db   *sql.DB
	path string
	// states is the last list that could be read.
	states map[string]provider.FileState
	readAt time.Time
	wait   provider.Wait // of the last reading
}

// Watch implements [provider.Provider].
func (c *cli) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := c.newWatcher(a, post)
	defer w.owner.Close()
	return provider.Loop(ctx, a.Files, w.look)
}

func (c *cli) newWatcher(a provider.Agent, post func(session.Update)) *watcher {
	w := &watcher{agent: a, owner: follow.NewOwner(a, &c.peers)}
	w.Locate = func(ctx context.Context, busy bool, now time.Time) ([]follow.Held, provider.Wait) {
		return w.owner.Locate(func() map[string]provider.FileState { return w.list(ctx) }, busy, now)
	}
	w.Open = func(id string) follow.Conversation { return &conversation{id: id, db: func() *sql.DB { return w.db }} }
	w.Out.Post = post
	return w
}

func (w *watcher) look(ctx context.Context, up provider.Wakeup) (provider.Wait, error) {
	if next := w.readAt.Add(readGap); provider.Upcoming(next, up.Now) {
		return provider.Wait{Paths: w.wait.Paths, Deadline: next}, nil
	}
	w.readAt = up.Now
	if w.path == "" || written(w.path).IsZero() {
		w.path = databasePath(w.agent)
	}
	db, err := sqlite.OpenReadOnly(w.path)
	if err != nil {
		return provider.Wait{}, err
	}
	defer db.Close()
	w.db = db
	w.wait, err = w.Look(ctx, up)
	w.wait.AddPaths(w.path, w.path+"-wal", registryPath(w.agent))
	age := up.Now.Sub(provider.Latest(written(w.path), written(w.path+"-wal"))).Abs()
	if age < commitDelay {
		w.wait.AddDeadline(up.Now.Add(max(readGap, 2*age)))
		if ctx.Err() == nil { // the CLI may be opening or closing it
			return w.wait, nil
		}
	}
	return w.wait, err
}

func written(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func registryPath(a provider.Agent) string { return filepath.Join(a.Home, "projects.json") }

// databasePath looks the agent's project up. Given a folder, it moves there as it starts.
func databasePath(a provider.Agent) string {
	dir := cmp.Or(proc.Dir(a.PID), a.Dir)
	data := ".crush"
	for _, project := range provider.ReadJSON(registryPath(a)).Get("projects").Array() {
		if project.Get("path").Str == dir {
			data = project.Get("data_dir").Str
		}
	}
	if moved, ok := a.Option("--data-dir", "-D"); ok {
		data = moved
	}
	if !filepath.IsAbs(data) {
		data = filepath.Join(dir, data)
	}
	return proc.HostPath(a.PID, filepath.Join(data, "crush.db"))
}

// messageSize is the least that the CLI writes to save a message: a page.
const messageSize = 4096

// list gives each conversation a size that grows with its messages.
func (w *watcher) list(ctx context.Context) map[string]provider.FileState {
	rows, err := w.db.QueryContext(ctx, `SELECT id, message_count, updated_at FROM sessions
		WHERE parent_session_id IS NULL AND updated_at >= ? AND message_count > 0`, w.agent.Started.Unix())
	if err != nil {
		return w.states
	}
	defer rows.Close()
	states := map[string]provider.FileState{}
	for rows.Next() {
		var id string
		var messages, updated int64
		if rows.Scan(&id, &messages, &updated) == nil {
			states[id] = provider.FileState{Size: messages * messageSize, Modified: time.Unix(updated, 0)}
		}
	}
	if rows.Err() == nil {
		w.states = states
	}
	return w.states
}

// Explain implements [provider.Explainer], for the conversation that was last used.
func (*cli) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	db, err := sqlite.OpenReadOnly(path)
	if err != nil {
		return turn.Verdict{}, session.Facts{}, err
	}
	defer db.Close()
	c := &conversation{db: func() *sql.DB { return db }}
	row := db.QueryRowContext(ctx, `SELECT id FROM sessions WHERE parent_session_id IS NULL ORDER BY updated_at DESC LIMIT 1`)
	if err := row.Scan(&c.id); err != nil {
		return turn.Verdict{}, session.Facts{}, err
	}
	return follow.Explain(ctx, c)
}
