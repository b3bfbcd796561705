package workspace

import (
	"context"
	"slices"

	"agentdeck/core/session"
	"agentdeck/providers/multiplexer"
	"agentdeck/providers/proc"
)

// openWindow is a live launch script, with the profile that it runs, and where.
type openWindow struct {
	pid          int
	profile, dir string
	closeWindow  func()
	named        string // the name that its window was last given
}

// addWindow notes a window that has just been opened.
func (l *Launcher) addWindow(w openWindow) {
	l.mu.Lock()
	l.windows = append(l.windows, w)
	l.mu.Unlock()
	l.updateRuns(slices.Clone) // if its agent is listed already, this gives that its profile
}

// Windows returns a function to close each window that this run opened for an agent in dir, and that is still open.
func (l *Launcher) Windows(dir string) (closers []func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, w := range l.windows {
		if w.dir == dir && proc.Exists(w.pid) {
			closers = append(closers, w.closeWindow)
		}
	}
	return closers
}

// nameWindows names each window that this run opened after its agent's id, once that is listed.
func (l *Launcher) nameWindows(ctx context.Context, sessions []session.Session) {
	var due []*session.Session
	l.mu.Lock()
	for i := range l.windows {
		w := &l.windows[i]
		agent := agentBelow(w.pid, sessions)
		if agent != nil && agent.Pane != "" && agent.ID != w.named {
			w.named = agent.ID
			due = append(due, agent)
		}
	}
	l.mu.Unlock()
	for _, agent := range due {
		multiplexer.NameWindow(context.WithoutCancel(ctx), agent)
	}
}

// agentBelow returns the session that the launch script pid has started, or nil.
func agentBelow(pid int, sessions []session.Session) *session.Session {
	for i := range slices.Backward(sessions) { // a launcher is listed before its program
		s := &sessions[i]
		if isLocal(s) && s.Thread == "" && proc.Descends(s.Key, pid) {
			return s
		}
	}
	return nil
}
