package cline

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// watcher follows one process through the conversations that it shows.
type watcher struct {
	follow.Watcher
	agent   provider.Agent
	owner   *follow.Owner
	logFile tail.File
	log     log
	// folders has the working folder of each conversation that was written since the agent started.
	folders map[string]string
}

// Watch implements [provider.Provider].
func (c *cli) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := c.newWatcher(a, post)
	defer w.owner.Close()
	return provider.Loop(ctx, a.Files, w.Look)
}

func (c *cli) newWatcher(a provider.Agent, post func(session.Update)) *watcher {
	a.Home = dataFolder(a)
	resumed, _ := a.Option("--id")
	a.Recalled = cmp.Or(a.Recalled, resumed)
	w := &watcher{
		agent: a, owner: follow.NewOwner(a, &c.peers), folders: map[string]string{},
		logFile: tail.File{Path: filepath.Join(a.Home, "logs", "cline.log")},
		log:     log{pid: []byte(`"pid":` + strconv.Itoa(a.OwnPID()) + ","), started: a.Started},
	}
	w.Locate = w.locate
	w.Open = func(id string) follow.Conversation {
		return newConversation(messagesPath(a.Home, id), a.HasScreen)
	}
	w.Out.Post = post
	return w
}

// dataFolder returns the agent's home, which flags and a second variable move too.
func dataFolder(a provider.Agent) string {
	moved, _ := a.Option("--data-dir")
	moved = cmp.Or(moved, a.Env["CLINE_DATA_DIR"])
	if config, ok := a.Option("--config"); ok && moved == "" {
		moved = filepath.Join(config, "data")
	}
	switch {
	case moved == "":
		return a.Home
	case !filepath.IsAbs(moved):
		moved = filepath.Join(a.Dir, moved)
	}
	return proc.HostPath(a.PID, moved)
}

func (w *watcher) locate(ctx context.Context, busy bool, now time.Time) ([]follow.Held, provider.Wait) {
	first := w.log.opened == "" && w.agent.Recalled != "" && w.Out.Last.Facts == nil
	before := w.log.opened
	_ = w.logFile.Read(ctx, &w.log) // without it, the writer tells
	if w.log.opened != before && !first {
		w.owner.Name(w.log.opened)
	}
	held, wait := w.owner.Locate(w.list, busy, now)
	wait.AddPaths(w.logFile.Path, filepath.Join(w.agent.Home, "sessions"))
	return held, wait
}

func (w *watcher) list() map[string]provider.FileState {
	states := map[string]provider.FileState{}
	entries, _ := os.ReadDir(filepath.Join(w.agent.Home, "sessions")) // it need not exist
	for _, entry := range entries {
		id := entry.Name()
		path := messagesPath(w.agent.Home, id)
		info, err := os.Stat(path)
		if err != nil || info.ModTime().Before(w.agent.Started) {
			continue
		}
		if w.folders[id] == "" {
			w.folders[id] = terminalFolder(provider.ReadJSON(manifestPath(path)))
		}
		if w.folders[id] == w.agent.Dir {
			states[id] = provider.FileState{Size: info.Size(), Modified: info.ModTime()}
		}
	}
	return states
}

// log folds the cline.log that all processes share. Unless telemetry is off, each tells of a new conversation there.
type log struct {
	pid     []byte
	started time.Time
	opened  string
}

// Reset implements [tail.Log].
func (*log) Reset() {}

// Record implements [tail.Log].
func (l *log) Record(line []byte) bool {
	if !bytes.Contains(line, []byte("session.started")) || !bytes.Contains(line, l.pid) {
		return true
	}
	r := tail.Parse(line)
	id := r.Get("properties.sessionId").Str
	if r.Get("event").Str == "session.started" && r.Get("time").Time().After(l.started) && id != "" {
		l.opened = strings.Clone(id)
	}
	return true
}

// Explain implements [provider.Explainer], for a conversation's file of messages.
func (*cli) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	return follow.Explain(ctx, newConversation(path, func() bool { return false }))
}
