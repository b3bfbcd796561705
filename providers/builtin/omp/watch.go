package omp

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/pi"
	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// watcher follows one process through the conversations that it shows.
type watcher struct {
	agent   provider.Agent
	out     provider.Publisher
	cutoffs provider.Cutoffs
	title   provider.TitleStatus
	shown   *conversation
	judge   turn.Judge
}

// Watch implements [provider.Provider].
func (c cli) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := &watcher{agent: a, out: provider.Publisher{Post: post}, title: provider.TitleStatus{Rules: c.rules, Lag: time.Second}}
	return provider.Loop(ctx, a.Files, w.look)
}

func (w *watcher) look(ctx context.Context, up provider.Wakeup) (provider.Wait, error) {
	w.title.Note(up.Title, up.Now)
	plugin.Read[struct{}](w.agent) // only to note that the extension works
	path, current := shownTranscript(w.agent)
	wait := provider.Wait{Paths: []string{terminals(w.agent)}, Titles: w.agent.Titles}
	if path != "" {
		wait.AddPaths(path)
	}
	if !current {
		path = w.heldTranscript()
		wait.AddPaths(projectFolders(w.agent)...)
	}
	if path == "" {
		w.out.Publish(provider.NoConversation())
		return wait, nil
	}
	if w.shown == nil || w.shown.file.Path != path {
		w.shown = newConversation(path)
		w.judge = turn.Judge{}
	}
	c := w.shown
	if err := c.file.Follow(ctx, &c.log); err != nil {
		return wait, err
	}
	if err := c.readSubagents(ctx); err != nil {
		return wait, err
	}
	wait.AddPaths(path, c.subagentFolder())
	if c.file.Partial() {
		wait.AddDeadline(up.Now)
	}
	opened := provider.Latest(w.cutoffs.Adjust(w.agent.Started, up.Now), c.log.activated)
	log := *c.log.Turn()
	if c.log.awaitsSubagent() {
		log.Reopen(log.Last())
	}
	v := w.title.Decide(&w.judge, &log, turn.Context{Opened: opened, Step: c.log.step()}, up.Now)
	if log.Open() && v.Transcript.States.Has(session.Idle) { // it drops the record of a failure for too long a context
		v.Transcript.States |= session.SetOf(session.Error)
	}
	wait.AddDeadline(v.Recheck)
	facts := c.facts()
	facts.Conversation = cmp.Or(facts.Conversation, pi.TranscriptID(path)) // the file is made at the first prompt
	w.out.Publish(v.Update(facts))
	return wait, nil
}

func terminals(a provider.Agent) string { return filepath.Join(a.Home, "terminal-sessions") }

// shownTranscript returns the transcript that is noted for the agent's terminal. It is not current
// if neither that note nor the transcript has been written since the agent started.
func shownTranscript(a provider.Agent) (path string, current bool) {
	p, err := proc.Again(a.Key)
	if err != nil {
		return "", false
	}
	prefix := "term-" + strconv.Itoa(cmp.Or(proc.InnerPID(p.Session), p.Session)) + "_"
	entries, _ := os.ReadDir(terminals(a)) // it need not exist
	var note string
	for _, entry := range entries {
		other := filepath.Join(terminals(a), entry.Name())
		if strings.HasPrefix(entry.Name(), prefix) && written(other).After(written(note)) { // pids come again
			note = other
		}
	}
	text, _ := tail.ReadFile(note) // with none, there is no transcript
	lines := strings.Split(string(text), "\n")
	if len(lines) < 3 { // the folder, the transcript, and the end of that line
		return "", false
	}
	path = proc.HostPath(a.PID, lines[1])
	return path, provider.Latest(written(note), written(path)).After(a.Started)
}

// heldTranscript returns the one that the process writes, or wrote last. It is for an
// agent that notes none, as in a container, where it cannot see who leads its terminal.
func (w *watcher) heldTranscript() string {
	for _, path := range proc.OpenForWriting(w.agent.PID) {
		if filepath.Ext(path) == ".jsonl" && filepath.Base(filepath.Dir(filepath.Dir(path))) == "sessions" { // a subagent's lies deeper
			return path
		}
	}
	if w.shown == nil {
		return ""
	}
	return w.shown.file.Path
}

// projectFolders returns the folders in which a transcript may be made, and the one that has them.
func projectFolders(a provider.Agent) []string {
	sessions := filepath.Join(a.Home, "sessions")
	folders := []string{sessions}
	entries, _ := os.ReadDir(sessions) // it need not exist
	for _, entry := range entries {
		if entry.Name() == "-" || strings.Contains(entry.Name(), filepath.Base(a.Dir)) { // the first is the home folder's
			folders = append(folders, filepath.Join(sessions, entry.Name()))
		}
	}
	return folders
}

func written(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
