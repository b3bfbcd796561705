package opencode

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

// mostUrgent returns the update of the conversation that most needs the person.
func (w *watcher2) mostUrgent(reported *status2, now time.Time) (u session.Update, recheck time.Time) {
	shown := provider.NoConversation()
	if reported != nil {
		shown.Claims[0] = noTurnYet()
	}
	return w.judgeHeld(shown, w.shownAt, func(c *conversation2) (turn.Verdict, session.Facts) {
		v := w.decide(c, c.threads[0], reported, now)
		for _, t := range c.threads[1:] {
			v = v.With(w.decide(c, t, reported, now))
		}
		return v, c.facts()
	})
}

func (w *watcher2) decide(c *conversation2, t *thread2, reported *status2, now time.Time) turn.Verdict {
	log := &t.latest.log
	// The service goes on with a turn from before the terminal. With no service, that one was cut off.
	if log.Open() && shared(w.agent) && log.Last().Before(c.opened) {
		c.opened = log.Last()
	}
	known := turn.Context{Opened: c.opened, Step: t.step(), Lag: recordGap}
	var recheck time.Time
	switch {
	case reported != nil:
		known.Status, recheck = statusOf(t, reported.Activities, now)
		known.Status = refineBusy(known.Status, log, known.Step, t.latest.updated.time())
	case c.id == w.onShow && w.agent.HasScreen():
		t.waiting = 0
	default:
		var waits bool
		waits, recheck = w.waitsUnseen(c, t, now)
		if waits {
			t.waiting = t.latest.called
			known.Step.States = session.SetOf(session.NeedsApproval)
			known.Step.At = t.waiting.time()
			known.Step.Why = "the tool has not begun"
		}
	}
	v := t.judge.Decide(log, known, now)
	v.Recheck = attention.Earliest(v.Recheck, recheck)
	return v
}

// step is what an open turn is doing. The database shows a call that waits for approval as one that runs.
func (t *thread2) step() session.Claim {
	p := &t.latest
	switch p.tool {
	case "": // so a dialog from before the newest record only lingers on screen
		return session.Claim{States: session.SetOf(session.Running), At: p.updated.time()}
	case questionTool:
		return session.Claim{States: session.SetOf(session.NeedsInput), Tool: p.tool, At: p.called.time(), Why: "question open"}
	default:
		return session.Claim{States: session.ToolOpen, Tool: p.tool, Why: "tool open"}
	}
}

// statusOf returns what the terminal says of a session, or no claim.
func statusOf(t *thread2, activities []activity, now time.Time) (c session.Claim, recheck time.Time) {
	i := slices.IndexFunc(activities, func(a activity) bool { return a.ID == t.id })
	if i < 0 {
		return session.Claim{}, time.Time{}
	}
	a := activities[i]
	if !a.Busy {
		return session.Claim{States: session.AtRest, At: a.Since.time(), Why: "not busy"}, time.Time{}
	}
	ask, recheck := a.waitingRequest(now)
	if ask != nil {
		return ask.claim(), recheck
	}
	return session.Claim{States: running, At: a.Since.time(), Why: "busy"}, recheck
}

// waitsUnseen reports whether a call waits for approval where no screen shows that: in another tab, or in a plain terminal.
// Unless it waits, a file's tool ends at once, and a command gets a file for its output at once.
func (w *watcher2) waitsUnseen(c *conversation2, t *thread2, now time.Time) (waits bool, recheck time.Time) {
	p := &t.latest
	begunBy := p.updated.time().Add(recordGap)
	switch {
	case !slices.Contains([]string{"shell", "edit", "write", "patch", "read"}, p.tool):
		return false, time.Time{}
	case t.waiting == p.called:
		return true, time.Time{}
	case provider.Upcoming(begunBy, now):
		return false, begunBy
	}
	begun := p.tool == "shell" && writtenSince(filepath.Join(w.agent.Home, "shell", c.project), p.called.time())
	return !begun, time.Time{}
}

// writtenSince reports whether any file in a folder has been written to since a time.
func writtenSince(folder string, since time.Time) bool {
	entries, _ := os.ReadDir(folder) // there is none before the first command
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		info, err := entry.Info()
		return err == nil && info.ModTime().After(since)
	})
}
