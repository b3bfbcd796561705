package qwen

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
	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// writeLag is how far a transcript may fall behind. Each record waits for the disk, which on a busy machine takes seconds.
const writeLag = 12 * time.Second

// watcher follows one process through the conversations that it shows.
type watcher struct {
	agent   provider.Agent
	out     provider.Publisher
	cutoffs provider.Cutoffs
	// title tells of what has no record, such as an interrupt before the model's first word.
	title provider.TitleStatus

	// listing is the file in which the process that does the work names its conversation.
	listing string
	id      string
	opened  time.Time
	file    tail.File
	log     transcript
	judge   turn.Judge
	prompts follow.Document
}

// Watch implements [provider.Provider].
func (c cli) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := &watcher{agent: a, out: provider.Publisher{Post: post}, title: provider.TitleStatus{Rules: c.rules, Lag: writeLag}}
	return provider.Loop(ctx, a.Files, w.look)
}

func (w *watcher) look(ctx context.Context, up provider.Wakeup) (provider.Wait, error) {
	wait := provider.Wait{Paths: []string{filepath.Join(w.agent.Home, "sessions")}, Titles: w.agent.Titles}
	w.title.Note(up.Title, up.Now)
	w.findTranscript()
	if w.id == "" {
		w.out.Publish(provider.NoConversation())
		return wait, nil
	}
	wait.AddPaths(w.file.Path, w.prompts.Path)
	if err := w.file.Follow(ctx, &w.log); err != nil {
		return wait, err
	}
	facts := w.log.facts()
	facts.Conversation = w.id
	facts.Skipped = w.file.Skipped
	if w.file.Partial() {
		wait.AddDeadline(up.Now)
		facts = provider.WithoutTotals(facts)
	}
	v := w.verdict(up.Now)
	wait.AddDeadline(v.Recheck)
	w.out.Publish(v.Update(facts))
	return wait, nil
}

// findTranscript moves to the conversation that the process is listed with. A launcher starts it, and it may start itself again.
func (w *watcher) findTranscript() {
	if _, err := os.Stat(w.listing); err != nil {
		w.listing = w.findListing()
	}
	listed := provider.ReadJSON(w.listing)
	id := strings.Clone(listed.Get("sessionId").Str)
	if id == "" {
		return
	}
	path := transcriptPath(w.agent, listed.Get("cwd").Str, id)
	if path == w.file.Path {
		return
	}
	w.id = id
	w.file = tail.File{Path: path}
	w.log = transcript{}
	w.prompts = follow.Document{Path: promptListPath(w.agent, listed.Get("cwd").Str)}
	w.judge = turn.Judge{}
	w.opened = w.agent.Started
	if info, err := os.Stat(strings.TrimSuffix(path, ".jsonl") + ".runtime.json"); err == nil { // written as it takes one up
		w.opened = provider.Latest(w.opened, info.ModTime())
	}
}

func (w *watcher) findListing() string {
	const clockSlack = 2 * time.Second // a process's start time is not exact
	for _, p := range proc.Trees(w.agent.Key) {
		pid := cmp.Or(proc.InnerPID(p.PID), p.PID)
		path := filepath.Join(w.agent.Home, "sessions", strconv.Itoa(pid)+".json")
		started := time.UnixMilli(provider.ReadJSON(path).Get("startedAt").Int())
		if started.After(w.agent.Started.Add(-clockSlack)) { // a killed process leaves its file
			return path
		}
	}
	return ""
}

func (w *watcher) verdict(now time.Time) turn.Verdict {
	known := turn.Context{Opened: w.cutoffs.Adjust(w.opened, now), Step: w.log.step()}
	if known.Step.States.Has(session.NeedsInput) && w.agent.HasScreen() { // a question may be recorded after its answer
		known.Step.States |= session.SetOf(session.Running)
	}
	log := w.log.turn
	if w.log.awaitsSubagent(known.Opened) { // the title is at rest meanwhile
		log.Reopen(log.Last())
		return w.judge.Decide(&log, known, now)
	}
	rested := w.title.Rested()
	if w.log.failing && rested.After(log.Last()) && !provider.Upcoming(rested.Add(writeLag), now) {
		log.Fail(w.log.failure, rested)
	}
	if log.Open() && rested.After(log.Last()) && w.promptTakenBack() {
		log.End(turn.Interrupted, rested)
	}
	return w.title.Decide(&w.judge, &log, known, now)
}

// promptTakenBack reports whether the latest prompt has been struck from the list of prompts, where it is put just
// before it is recorded. Nothing else is written of an interrupt that comes before the model's first word.
func (w *watcher) promptTakenBack() bool {
	w.prompts.Read()
	if !w.prompts.Modified().After(w.log.prompted) || !w.log.turn.Latest().Start.Equal(w.log.prompted) {
		return false
	}
	for _, entry := range w.prompts.ForEach {
		if entry.Get("sessionId").Str == w.id && entry.Get("timestamp").Time().After(w.log.promptedBefore) {
			return false
		}
	}
	return true
}
