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

// watcher follows one process through the conversations that it shows.
type watcher struct {
	*follow.Process
	owner *follow.Owner
	read  provider.Look
	// db is open only during a look.
	db      *sql.DB
	path    string
	changes sqlite.Changes
	// states is the last list that could be read.
	states map[string]provider.FileState
}

func watch(p *follow.Process) provider.Look {
	w := &watcher{Process: p, owner: follow.NewOwner(p)}
	w.read = p.Follow(w)
	return sqlite.Throttled(w.look)
}

func (w *watcher) look(ctx context.Context, up provider.Wakeup) (provider.Wait, error) {
	if _, err := os.Stat(w.path); err != nil {
		w.path = databasePath(w.Agent)
	}
	changes := w.changes.Observe(w.path, up.Now)
	db, err := sqlite.OpenReadOnly(w.path)
	if err != nil {
		return provider.Wait{}, err
	}
	defer db.Close()
	w.db = db
	wait, err := w.read(ctx, up)
	wait.Add(changes)
	wait.AddPaths(registryPath(w.Agent))
	retry := w.changes.RetryAt(err, up.Now)
	if retry.IsZero() {
		return wait, err
	}
	wait.AddDeadline(retry)
	return wait, nil
}

// Locate implements [follow.Source].
func (w *watcher) Locate(ctx context.Context, busy bool, now time.Time) ([]follow.Held, provider.Wait) {
	return w.owner.Locate(func() map[string]provider.FileState { return w.list(ctx) }, busy, now)
}

// Open implements [follow.Source].
func (w *watcher) Open(id string) follow.Conversation {
	return &conversation{id: id, process: w.Agent, db: func() *sql.DB { return w.db }}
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
		WHERE parent_session_id IS NULL AND updated_at >= ? AND message_count > 0`, w.Started.Unix())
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
func (cli) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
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
