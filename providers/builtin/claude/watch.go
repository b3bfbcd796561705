package claude

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

const (
	// A transcript appears just after the first prompt, in a folder that cannot always be
	// predicted. It is sought every seekEvery, for seekFor after each change of status.
	seekEvery = 100 * time.Millisecond
	seekFor   = 5 * time.Second
)

// watcher follows one process through all the conversations that it shows.
type watcher struct {
	agent    provider.Agent
	out      provider.Outlet
	alarm    provider.Alarm
	registry *registry
	mate     teammate

	status   status
	changed  time.Time // when status was seen to change
	timeline timeline
	judge    turn.Judge
	conv     *conversation
	line     statusLine
}

// Watch implements [provider.Provider].
func (cli) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := newWatcher(a, post)
	return w.alarm.Loop(ctx, a.Files, w.look)
}

func newWatcher(a provider.Agent, post func(session.Update)) *watcher {
	w := &watcher{agent: a, out: provider.Outlet{Post: post}, mate: teammateOf(a), conv: new(conversation)}
	w.registry = newRegistry(a.Home, &w.alarm)
	return w
}

func (w *watcher) look(ctx context.Context, now time.Time) error {
	w.line.hear(&w.alarm, w.agent.Notes)
	if s := w.readStatus(now); s != w.status {
		w.status, w.changed = s, now
	}
	w.timeline.follow(&w.status, now, &w.alarm)
	w.seek(ctx, now)
	if err := w.conv.read(ctx); err != nil {
		return err
	}
	w.alarm.Paths = append(w.alarm.Paths, w.conv.paths()...)
	w.publish(w.conv, now)
	return nil
}

// readStatus returns the process's status or, if it has parked its session, that job's.
func (w *watcher) readStatus(now time.Time) status {
	w.alarm.Paths = append(w.alarm.Paths, w.registry.path(w.agent.PID))
	own := w.registry.read(w.agent.PID, now)
	if !own.writtenBy(w.agent.Key, w.agent.Started) {
		return status{}
	}
	if own.ParkedJobID == "" {
		return own
	}
	w.alarm.Paths = append(w.alarm.Paths, w.registry.dir)
	for _, job := range w.registry.all(now) {
		if job.JobID != own.ParkedJobID {
			continue
		}
		w.alarm.Exits = append(w.alarm.Exits, job.key)
		if job.nameOrigin() == provider.Unproved {
			job.Name, job.NameSource = own.Name, own.NameSource
		}
		// A job writes no transcript until it has something to add.
		if locate(w.agent.Home, job.SessionID) == "" {
			job.SessionID = own.SessionID
			w.keepSeeking(now)
		}
		return job.status
	}
	own.Status = ""
	return own
}

// seek finds the transcript that the status names. With no status, the last one stays.
func (w *watcher) seek(ctx context.Context, now time.Time) {
	id := cmp.Or(w.status.SessionID, w.seekTeammate(), w.conv.id)
	if id == w.conv.id && w.conv.exists() {
		return
	}
	path := locate(w.agent.Home, id)
	w.conv = newConversation(id, path)
	if path == "" {
		if id == filepath.Base(id) && w.status.Cwd != "" {
			w.alarm.Paths = append(w.alarm.Paths, usualPath(w.agent.Home, w.status.Cwd, id))
		}
		if w.status.PromptedAt != 0 || w.status.Status == "busy" {
			w.keepSeeking(now)
		}
		return
	}
	if preview := (&conversation{id: id}); tail.Preview(ctx, path, &preview.main.transcript) {
		preview.main.totals = totals{}
		w.publish(preview, now)
	}
}

// seekTeammate returns a teammate's conversation while it has none, or has left it.
func (w *watcher) seekTeammate() string {
	if w.mate.name == "" || w.conv.id != "" && !w.conv.main.left {
		return ""
	}
	id, folder := w.mate.seek(w.agent.Home, w.agent.Started)
	if folder != "" {
		w.alarm.Paths = append(w.alarm.Paths, folder)
	}
	return id
}

func (w *watcher) keepSeeking(now time.Time) {
	if now.Before(w.changed.Add(seekFor)) {
		w.alarm.Before(now.Add(seekEvery), now)
	}
}

// publish posts what the status and c say, if that is news.
func (w *watcher) publish(c *conversation, now time.Time) {
	facts := c.facts()
	w.line.complete(&facts)
	facts.Title = c.main.names.title(&w.status, w.mate.name)
	facts.Folder = w.status.Cwd
	facts.Background = w.status.Status == "shell"
	w.out.Publish(w.verdict(c, now).Update(facts))
}
