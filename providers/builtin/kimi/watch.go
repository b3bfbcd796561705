package kimi

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/provider"
	"agentdeck/providers/samefile"
)

// The files of a conversation, below its folder.
const (
	stateName = "state.json"
	mainLog   = "agents/main/wire.jsonl"
)

// watcher follows one process through the conversations that it shows.
type watcher struct {
	*follow.Process
	owner *follow.Owner
	// workspace holds the conversations of the agent's folder. It is empty until there is one.
	workspace string
	// newestLog is the one that --continue takes up, with no sign until its next prompt.
	newestLog string
}

func watch(p *follow.Process) provider.Look {
	return p.Follow(&watcher{Process: p, owner: follow.NewOwner(p)})
}

// Open implements [follow.Source].
func (w *watcher) Open(id string) follow.Conversation {
	return newConversation(filepath.Join(w.workspace, filepath.Base(id)), w.Agent)
}

// Locate implements [follow.Source].
func (w *watcher) Locate(_ context.Context, busy bool, now time.Time) ([]follow.Held, provider.Wait) {
	sessions := filepath.Join(w.Home, "sessions")
	if w.workspace == "" {
		w.workspace = findWorkspace(w.Agent)
	}
	held, wait := w.owner.Locate(w.list, busy, now)
	// Each prompt leaves a mark in .index-dirty, whichever conversation it is for.
	wait.AddPaths(sessions, filepath.Join(sessions, ".index-dirty"))
	if w.workspace == "" {
		return nil, wait
	}
	wait.AddPaths(w.workspace)
	if w.newestLog != "" {
		wait.AddPaths(w.newestLog)
	}
	return held, wait
}

// findWorkspace returns the folder that has the conversations of the agent's, or "". Its name ends in a hash
// of that path as the CLI spells it. Where ours gives another, the conversations say whose they are.
func findWorkspace(a provider.Agent) string {
	sum := sha256.Sum256([]byte(strings.TrimRight(filepath.ToSlash(a.Dir), "/")))
	namesake := "wd_" + strings.ToLower(filepath.Base(a.Dir)) + "_"
	sessions := filepath.Join(a.Home, "sessions")
	entries, _ := os.ReadDir(sessions) // it need not exist
	for _, entry := range entries {
		workspace := filepath.Join(sessions, entry.Name())
		hashed := strings.HasSuffix(entry.Name(), fmt.Sprintf("_%x", sum[:6]))
		if hashed || strings.HasPrefix(entry.Name(), namesake) && worksIn(workspace, a.Dir) {
			return workspace
		}
	}
	return ""
}

// worksIn reports whether a workspace's first conversation ran in a folder.
func worksIn(workspace, dir string) bool {
	entries, _ := os.ReadDir(workspace) // unreadable is empty
	if len(entries) == 0 {
		return false
	}
	state := provider.ReadJSON(filepath.Join(workspace, entries[0].Name(), stateName))
	return samefile.Paths(state.Get("cwd").Str, dir)
}

func logsIn(workspace string) []follow.Log {
	return follow.Logs(workspace, func(string) string { return mainLog })
}

func (w *watcher) list() map[string]provider.FileState {
	states := map[string]provider.FileState{}
	var newest time.Time
	for _, log := range logsIn(w.workspace) {
		if log.Modified.After(newest) {
			newest = log.Modified
			w.newestLog = log.Path
		}
		if log.Modified.After(w.Started) && inUse(filepath.Join(w.workspace, log.ID)) {
			states[log.ID] = log.FileState
		}
	}
	return states
}

// inUse is false for a copy that has had no prompt of its own, since /fork stays in the original.
func inUse(dir string) bool {
	state := provider.ReadJSON(filepath.Join(dir, stateName))
	if !state.Exists() { // a copy gets it last
		return false
	}
	return !state.Get("forkedFrom").Exists() || state.Get("updatedAt").Int() > state.Get("createdAt").Int()
}

// Explain implements [provider.Explainer], for the main agent's log.
func (cli) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	c := newConversation(filepath.Join(path, "..", "..", ".."), provider.Agent{})
	c.main.file.Path = path
	return follow.Explain(ctx, c)
}
