package cline

import (
	"bytes"
	"cmp"
	"context"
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
	*follow.Process
	owner   *follow.Owner
	logFile tail.File
	log     log
	// folders has the working folder of each conversation that was written since the agent started.
	folders map[string]string
	looked  bool
}

func watch(p *follow.Process) provider.Look {
	p.Home = dataFolder(p.Agent)
	resumed, _ := p.Option("--id")
	p.Recalled = cmp.Or(p.Recalled, resumed)
	return p.Follow(&watcher{
		Process: p, owner: follow.NewOwner(p), folders: map[string]string{},
		logFile: tail.File{Path: filepath.Join(p.Home, "logs", "cline.log")},
		log:     log{pid: []byte(`"pid":` + strconv.Itoa(p.OwnPID()) + ","), started: p.Started},
	})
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

// Open implements [follow.Source].
func (w *watcher) Open(id string) follow.Conversation {
	id = filepath.Base(id)
	return newConversation(filepath.Join(w.Home, "sessions", id, messagesName(id)), w.Agent)
}

// Locate implements [follow.Source].
func (w *watcher) Locate(ctx context.Context, busy bool, now time.Time) ([]follow.Held, provider.Wait) {
	before := w.log.opened
	_ = w.logFile.Read(ctx, &w.log)           // without it, the writer tells
	outdated := !w.looked && w.Recalled != "" // the log tells of no resume
	w.looked = true
	if w.log.opened != before && !outdated {
		w.owner.Name(w.log.opened)
	}
	held, wait := w.owner.Locate(w.list, busy, now)
	wait.AddPaths(w.logFile.Path, filepath.Join(w.Home, "sessions"))
	return held, wait
}

func (w *watcher) list() map[string]provider.FileState {
	states := map[string]provider.FileState{}
	for _, file := range follow.Logs(filepath.Join(w.Home, "sessions"), messagesName) {
		if file.Modified.Before(w.Started) {
			continue
		}
		if w.folders[file.ID] == "" {
			w.folders[file.ID] = terminalFolder(provider.ReadJSON(manifestPath(file.Path)))
		}
		if w.folders[file.ID] == w.Dir {
			states[file.ID] = file.FileState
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
func (cli) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	return follow.Explain(ctx, newConversation(path, provider.Agent{}))
}
