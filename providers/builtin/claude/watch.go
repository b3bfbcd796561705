package claude

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

const (
	// A transcript appears just after the first prompt, in a folder that cannot always be
	// predicted. It is searched for every searchEvery, for searchFor after each change of status.
	searchEvery = 100 * time.Millisecond
	searchFor   = 5 * time.Second
)

// watcher follows one process through all the conversations that it shows.
type watcher struct {
	agent    provider.Agent
	out      provider.Publisher
	registry *registry
	teammate teammate

	// shared is the answer of [watcher.sharesFile] for the status checked.
	checked status
	shared  bool

	status   status
	changed  time.Time // when status was seen to change
	timeline timeline
	judge    turn.Judge
	conv     *conversation
	line     statusLine
}

// Watch implements [provider.Provider].
func (c cli) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	return provider.Loop(ctx, a.Files, newWatcher(c.rules, a, post).look)
}

func newWatcher(cli *rules.Set, a provider.Agent, post func(session.Update)) *watcher {
	return &watcher{
		agent:    a,
		out:      provider.Publisher{Post: post},
		registry: newRegistry(cli, a.Home),
		teammate: teammateOf(a),
		conv:     new(conversation),
	}
}

func (w *watcher) look(ctx context.Context, up provider.Wakeup) (provider.Wait, error) {
	now := up.Now
	w.line.update(up.Note)
	current, wait := w.readStatus(now)
	wait.Notes = w.agent.Notes
	if current != w.status {
		w.status = current
		w.changed = now
	}
	wait.AddDeadline(w.timeline.follow(&w.status, now))
	wait.Add(w.findTranscript(now))

	if err := w.conv.follow(ctx, up.Written); err != nil {
		return wait, err
	}
	wait.AddPaths(w.conv.paths()...)
	facts := w.facts()
	if w.conv.main.file.Partial() {
		facts = provider.WithoutTotals(facts)
		wait.AddDeadline(now)
	}
	verdict, more := w.verdict(now)
	wait.Add(more)
	w.out.Publish(verdict.Update(facts))
	return wait, nil
}

// readStatus returns the process's status or, if it has parked its session, that job's.
func (w *watcher) readStatus(now time.Time) (status, provider.Wait) {
	own, expires := w.registry.read(w.agent.OwnPID(), now)
	wait := provider.Wait{Paths: []string{w.registry.path(w.agent.OwnPID())}, Deadline: expires}
	if own.PID != w.agent.OwnPID() || !own.writtenBy(w.agent.Key, w.agent.Started) {
		return status{}, wait
	}
	if w.sharesFile(own) {
		// The other writes its own state into this record, and leaves our name on it.
		return status{PID: own.PID, SessionID: own.SessionID, Cwd: own.Cwd, StartedAt: own.StartedAt}, wait
	}
	if own.ParkedJobID == "" {
		return own, wait
	}
	all, more := w.registry.all(now)
	wait.Add(more)
	i := slices.IndexFunc(all, func(l live) bool { return l.JobID == own.ParkedJobID })
	if i < 0 {
		own.Status = ""
		return own, wait
	}
	job := all[i]
	wait.Exits = append(wait.Exits, job.key)
	if job.nameOrigin() == provider.Unproved {
		job.Name = own.Name
		job.NameSource = own.NameSource
	}
	// A job writes no transcript until it has something to add.
	if locate(w.agent.Home, job.SessionID) == "" {
		job.SessionID = own.SessionID
		wait.AddDeadline(w.nextSearch(now))
	}
	return job.status, wait
}

// sharesFile reports whether the CLI in another container has the same status file. It asks anew only when that has changed.
func (w *watcher) sharesFile(read status) bool {
	if read != w.checked {
		w.checked = read
		w.shared = w.agent.SharesPID(w.registry.resolver.Rules)
	}
	return w.shared
}

// findTranscript moves to the conversation that the status names. With no status, the last one stays.
func (w *watcher) findTranscript(now time.Time) provider.Wait {
	teammateID, wait := w.findTeammate()
	id := cmp.Or(w.status.SessionID, teammateID, w.conv.id)
	if id == w.conv.id && w.conv.exists() {
		return wait
	}
	path := locate(w.agent.Home, id)
	w.conv = newConversation(id, path)
	if path != "" {
		return wait
	}
	if id == filepath.Base(id) && w.status.Cwd != "" {
		wait.AddPaths(usualPath(w.agent.Home, w.status.Cwd, id))
	}
	if w.status.PromptedAt != 0 || w.status.Status == "busy" {
		wait.AddDeadline(w.nextSearch(now))
	}
	return wait
}

// findTeammate returns the id of a teammate's conversation while it has none, or has left it.
func (w *watcher) findTeammate() (id string, wait provider.Wait) {
	hasConversation := w.conv.id != "" && !w.conv.main.left
	if w.teammate.name == "" || hasConversation {
		return "", wait
	}
	id, folder := w.teammate.findConversation(w.agent.Home, w.agent.Started)
	if folder != "" {
		wait.AddPaths(folder)
	}
	return id, wait
}

// nextSearch returns when to look again for a missing transcript, or zero.
func (w *watcher) nextSearch(now time.Time) time.Time {
	if now.Before(w.changed.Add(searchFor)) {
		return now.Add(searchEvery)
	}
	return time.Time{}
}

// facts joins what the transcripts, the status line and the status file say.
func (w *watcher) facts() session.Facts {
	facts := w.conv.facts()
	w.line.complete(&facts)
	facts.Title = w.conv.main.names.title(&w.status, w.teammate.name)
	facts.Folder = w.status.Cwd
	facts.Link = appLink(w.agent, w.conv.id)
	facts.Background = w.status.Status == "shell"
	return facts
}
