package grok

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// startSlack allows for a process's start time being less exact than a record's.
const startSlack = 50 * time.Millisecond

// watcher follows one process. After /fork, or in its dashboard, it holds several conversations, and the hidden ones go on.
type watcher struct {
	*follow.Process
	held []follow.Held
}

func watch(p *follow.Process) provider.Look { return p.Follow(&watcher{Process: p}) }

// Open implements [follow.Source].
func (w *watcher) Open(dir string) follow.Conversation {
	return newConversation(dir, func() bool { return w.HasScreen() && len(w.held) == 1 })
}

// Locate implements [follow.Source]. It names each conversation by its folder.
func (w *watcher) Locate(context.Context, bool, time.Time) ([]follow.Held, provider.Wait) {
	registry := filepath.Join(w.Home, "active_sessions.json")
	wait := provider.Wait{Paths: []string{registry}}
	data, err := tail.ReadFile(registry)
	if err != nil || !gjson.ValidBytes(data) { // it is being written
		return w.held, wait
	}
	var held []follow.Held
	for _, entry := range gjson.ParseBytes(data).Array() {
		opened := entry.Get("opened_at").Time()
		if int(entry.Get("pid").Int()) != w.OwnPID() || opened.Before(w.Started.Add(-startSlack)) {
			continue
		}
		dir := w.folderOf(entry.Get("session_id").Str)
		if dir != "" {
			held = append(held, follow.Held{ID: dir, Since: opened})
		}
	}
	if len(held) > 1 && w.SharesPID(w.Rules) {
		held = nil
	}
	slices.SortStableFunc(held, func(a, b follow.Held) int { return a.Since.Compare(b.Since) })
	w.held = held
	return held, wait
}

func (w *watcher) folderOf(id string) string {
	for _, h := range w.held {
		if filepath.Base(h.ID) == id {
			return h.ID
		}
	}
	return follow.Find(filepath.Join(w.Home, "sessions"), id)
}

// Explain implements [provider.Explainer], for any file in a conversation's folder.
func (cli) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	return follow.Explain(ctx, newConversation(filepath.Dir(path), func() bool { return false }))
}
