package opencode

import (
	"context"
	"maps"
	"slices"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/core/wake"
	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/builtin/sqlite"
	"agentdeck/providers/provider"
)

// baseWatcher is what the watchers of both versions share. C is that version's conversation.
type baseWatcher[C any] struct {
	agent   provider.Agent
	out     provider.Publisher
	cutoffs provider.Cutoffs
	// changed calls for another look, as when another process in its folder changes.
	changed wake.Signal
	db      sqlite.Changes

	paneTitle

	// held has the conversations that are followed, by id, and onShow is the id of the one on screen.
	held   map[string]*C
	onShow string
}

func newBaseWatcher[C any](a provider.Agent, post func(session.Update)) baseWatcher[C] {
	return baseWatcher[C]{agent: a, out: provider.Publisher{Post: post}, changed: wake.NewSignal()}
}

// observe notes any change of the database at path, and returns what either version waits for.
func (w *baseWatcher[C]) observe(path string, now time.Time) provider.Wait {
	wait := w.db.Observe(path, now)
	wait.Signal = w.changed
	wait.Titles = w.agent.Titles
	wait.AddPaths(plugin.Paths(w.agent)...)
	return wait
}

// readDatabase gives use a reading of the database, and fails only when ctx ends. If the database may only be locked,
// it returns when to try again, and the last update must stand until then. If it stays unreadable, the conversations are dropped.
func (w *baseWatcher[C]) readDatabase(ctx context.Context, path string, now time.Time, use func(*database)) (retry time.Time, _ error) {
	err := read(ctx, path, use)
	if ctx.Err() != nil {
		return time.Time{}, ctx.Err()
	}
	retry = w.db.RetryAt(err, now)
	if !retry.IsZero() && w.out.Last.Facts != nil {
		return retry, nil
	}
	if err != nil {
		clear(w.held)
	}
	return time.Time{}, nil
}

// judgeHeld returns the update of the conversation that most needs the person, and when time alone may change that.
// The screen has been as it is since shownAt. If it shows none of those that are held, shown stands for it.
func (w *baseWatcher[C]) judgeHeld(shown session.Update, shownAt time.Time, judge func(*C) (turn.Verdict, session.Facts)) (session.Update, time.Time) {
	var hidden []session.Update
	var recheck time.Time
	for _, id := range slices.Sorted(maps.Keys(w.held)) {
		v, facts := judge(w.held[id])
		recheck = attention.Earliest(recheck, v.Recheck)
		if id == w.onShow {
			shown = v.Update(facts)
		} else {
			hidden = append(hidden, v.Update(facts))
		}
	}
	return provider.MostUrgent(shown, shownAt, hidden), recheck
}

// publish posts an update. reachable says that the process takes commands.
func (w *baseWatcher[C]) publish(u session.Update, reachable bool) {
	u.Facts.Channel = reachable && u.Facts.Conversation != ""
	w.out.Publish(u)
}

// noTurnYet is the report of a process that has said that it runs, and nothing of any session.
func noTurnYet() session.Claim {
	return session.Claim{Source: session.Report, States: session.AtRest, Why: "no turn yet"}
}
