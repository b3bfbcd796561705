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
	follow.Watcher
	agent provider.Agent
	owner *follow.Owner
	// workspace holds the conversations of the agent's folder. It is empty until there is one.
	workspace string
	// newestLog is the one that --continue takes up, with no sign until its next prompt.
	newestLog string
}

// Watch implements [provider.Provider].
func (c *cli) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := c.newWatcher(a, post)
	defer w.owner.Close()
	return provider.Loop(ctx, a.Files, w.Look)
}

func (c *cli) newWatcher(a provider.Agent, post func(session.Update)) *watcher {
	w := &watcher{agent: a, owner: follow.NewOwner(a, &c.peers)}
	w.Locate = w.locate
	w.Open = func(id string) follow.Conversation {
		return newConversation(filepath.Join(w.workspace, filepath.Base(id)))
	}
	w.Out.Post = post
	return w
}

func (w *watcher) locate(_ context.Context, busy bool, now time.Time) ([]follow.Held, provider.Wait) {
	sessions := filepath.Join(w.agent.Home, "sessions")
	if w.workspace == "" {
		w.workspace = findWorkspace(w.agent)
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

func (w *watcher) list() map[string]provider.FileState {
	states := map[string]provider.FileState{}
	entries, _ := os.ReadDir(w.workspace) // it need not exist
	var newest time.Time
	for _, entry := range entries {
		dir := filepath.Join(w.workspace, entry.Name())
		log := filepath.Join(dir, mainLog)
		info, err := os.Stat(log)
		if err != nil {
			continue
		}
		if info.ModTime().After(newest) {
			newest = info.ModTime()
			w.newestLog = log
		}
		if info.ModTime().After(w.agent.Started) && inUse(dir) {
			states[entry.Name()] = provider.FileState{Size: info.Size(), Modified: info.ModTime()}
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
func (*cli) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	c := newConversation(filepath.Join(path, "..", "..", ".."))
	c.main.file.Path = path
	return follow.Explain(ctx, c)
}
