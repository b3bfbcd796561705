package codebuddy

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/tail"
)

// callDelay is how long after a reply's text its tool calls may still be written.
const callDelay = 2 * time.Second

// recordDelay is how long a turn may take to write its first record.
const recordDelay = 5 * time.Second

// watcher follows one process. Hooks name its conversation, or else its pid file does.
type watcher struct {
	rules   *rules.Set
	agent   provider.Agent
	out     provider.Publisher
	cutoffs provider.Cutoffs
	judge   turn.Judge

	hook      report.Note // the latest
	id        string
	main      log
	subagents map[string]*log
	// busy is set while the title spins, and busySince is when it began to.
	busy      bool
	busySince time.Time
}

// Watch implements [provider.Provider].
func (c cli) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	w := &watcher{rules: c.rules, agent: a, out: provider.Publisher{Post: post}}
	return provider.Loop(ctx, a.Files, w.look)
}

func (w *watcher) look(ctx context.Context, up provider.Wakeup) (provider.Wait, error) {
	now := up.Now
	busy := w.rules.ReadTitle(up.Title).States != 0
	if busy && !w.busy {
		w.busySince = now
	}
	w.busy = busy
	w.busySince = session.Rewound(w.busySince, now)
	w.hook.At = session.Rewound(w.hook.At, now)
	hookClaims := w.applyHook(up.Note)

	wait := provider.Wait{Paths: w.locate(), Titles: w.agent.Titles, Notes: w.agent.Notes}
	if w.main.file.Path != "" {
		wait.AddPaths(w.main.file.Path, w.subagentDir())
	}
	facts := w.read(ctx)
	if w.turnUnrecorded() {
		recordedBy := w.busySince.Add(recordDelay)
		if provider.Upcoming(recordedBy, now) {
			wait.AddDeadline(recordedBy)
		} else {
			facts = session.Facts{}
		}
	}
	claim, recheck := w.claim(now)
	wait.AddDeadline(recheck)
	update := turn.Verdict{}.Update(facts)
	update.Claims = []session.Claim{claim}
	w.out.Publish(update, hookClaims...)
	return wait, ctx.Err()
}

// turnUnrecorded reports whether a turn has begun of which the transcript
// knows nothing, as when the pid file still names the conversation from before a /clear.
func (w *watcher) turnUnrecorded() bool {
	return w.hook.Conversation == "" && w.main.at.Before(w.busySince.Add(-callDelay)) && w.main.turn.Latest().Outcome != 0
}

func (w *watcher) subagentDir() string {
	return filepath.Join(strings.TrimSuffix(w.main.file.Path, ".jsonl"), "subagents")
}

// applyHook returns the claim of a hook, if it is news.
func (w *watcher) applyHook(n *report.Note) []session.Claim {
	switch {
	case n == nil, n.States == 0, n.At.Before(w.hook.At):
		return nil
	case n.Event == "Stop" && w.main.file.Path != "": // it also follows a failure and an interrupt, and the records tell which
		return nil
	case n.Event == "Notification" && w.hook.Event == "PermissionRequest": // it tells of the same dialog
		return nil
	case n.States.Has(session.Error) && w.hook.States.Within(session.AtRest): // a side query failed
		return nil
	}
	w.hook = *n
	return []session.Claim{n.Claim()}
}

// locate finds the transcript. Its folder's name is a lossy form of the working folder, so each is tried.
// It returns the paths that may name another.
func (w *watcher) locate() (paths []string) {
	pidFile := filepath.Join(w.agent.Home, "sessions", strconv.Itoa(w.agent.OwnPID())+".json")
	projects := filepath.Join(w.agent.Home, "projects")
	paths = []string{pidFile, projects}
	id := w.hook.Conversation
	info, err := os.Stat(pidFile)
	current := err == nil && info.ModTime().After(w.agent.Started.Add(-time.Second))
	if id == "" && current && !w.agent.SharesPID(w.rules) {
		data, _ := tail.ReadFile(pidFile) // unreadable names nothing
		id = cmp.Or(gjson.GetBytes(data, "sessionId").Str, w.id)
	}
	if id == w.id && w.main.file.Path != "" {
		return paths
	}
	w.id = id
	w.main = log{}
	w.subagents = map[string]*log{}
	folders, _ := os.ReadDir(projects) // no folder, no transcript
	for _, folder := range folders {
		path := filepath.Join(projects, folder.Name(), id+".jsonl")
		_, err := os.Stat(path)
		if err == nil && id == filepath.Base(id) {
			w.main.file.Path = path
		} else if id != "" && strings.HasSuffix(folder.Name(), filepath.Base(w.agent.Dir)) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (w *watcher) read(ctx context.Context) session.Facts {
	if w.main.file.Path == "" {
		return session.Facts{}
	}
	folder := w.subagentDir()
	w.main.read(ctx)
	t := &w.main
	f := session.Facts{
		Conversation: w.id, Title: t.title(), Model: t.model, Tokens: t.spent.Tokens, Skipped: t.file.Skipped, Recorded: t.at,
		Basis: session.Basis{Since: t.spent.First},
	}
	entries, _ := os.ReadDir(folder) // no folder, no subagents
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) == ".jsonl" {
			sub := cmp.Or(w.subagents[name], &log{file: tail.File{Path: filepath.Join(folder, name)}})
			w.subagents[name] = sub
			sub.read(ctx)
			f.Tokens = provider.Sum(f.Tokens, sub.spent.Tokens)
			f.Skipped += sub.file.Skipped
			f.Recorded = provider.Latest(f.Recorded, sub.at)
		}
	}
	return f
}

// claim gives the transcript's opinion. After /clear the pid file still names the
// old conversation, so unless a hook has named it, an ending needs a title that agrees.
func (w *watcher) claim(now time.Time) (c session.Claim, recheck time.Time) {
	t := &w.main
	withdrawn := session.Claim{Source: session.Transcript}
	outcome := t.turn.Latest().Outcome
	titleDisagrees := outcome != 0 && (w.busy || t.at.Before(w.busySince))
	if titleDisagrees && w.hook.Conversation == "" {
		return withdrawn, time.Time{}
	}
	v := w.judge.Decide(&t.turn, turn.Context{Opened: w.cutoffs.Adjust(w.agent.Started, now), Step: t.step}, now)
	if v.Fresh {
		return withdrawn, v.Recheck
	}
	return v.Transcript, v.Recheck
}

// Explain implements [provider.Explainer].
func (cli) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	w := watcher{main: log{file: tail.File{Path: path}}, subagents: map[string]*log{}}
	facts := w.read(ctx)
	return w.main.turn.Final(turn.Context{Step: w.main.step}), facts, ctx.Err()
}
