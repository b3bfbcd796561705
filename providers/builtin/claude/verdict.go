package claude

import (
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

const (
	// closingDelay is how long after the status file has come to rest a turn's closing records may be written.
	closingDelay = 500 * time.Millisecond
	// startWithin is how long the status file or the transcript may show a prompt before the status shows the turn.
	startWithin = 5 * time.Second
	// backgroundCommandWait is how long a command that was moved to the background counts as part
	// of its turn. The model goes on when it ends, but it may be a server, which never does.
	backgroundCommandWait = 5 * time.Minute
)

// timeline is what the status file has shown so far. It outlasts the file.
type timeline struct {
	opened, prompted time.Time
	// rest is the last status at rest. No older call is still open.
	rest    session.Claim
	cutoffs provider.Cutoffs
}

// follow takes in a status. If that shows a prompt whose turn is about to start, it returns by when that must happen.
func (t *timeline) follow(s *status, now time.Time) (recheck time.Time) {
	t.opened = session.Rewound(t.opened, now)
	t.prompted = session.Rewound(t.prompted, now)
	t.rest.At = session.Rewound(t.rest.At, now)
	t.opened = provider.Latest(t.opened, t.cutoffs.Adjust(s.StartedAt.time(), now), t.cutoffs.Adjust(s.SessionSince.time(), now))
	report := s.claim()
	if report.States == session.AtRest {
		t.rest = report
		t.rest.At = t.cutoffs.Adjust(report.At, now)
	}
	starting := report.States == session.AtRest && s.PromptedAt > s.StatusUpdatedAt
	startBy := s.PromptedAt.time().Add(startWithin)
	if starting && provider.Upcoming(startBy, now) {
		return startBy
	}
	t.prompted = provider.Latest(t.prompted, t.cutoffs.Adjust(s.PromptedAt.time(), now))
	return time.Time{}
}

// verdict gives the judge what the status file and a conversation's transcripts say.
func (w *watcher) verdict(now time.Time) (turn.Verdict, provider.Wait) {
	var wait provider.Wait
	c := w.conv
	report := w.status.claim()
	log := c.main.turn
	open := c.openCalls(w.timeline.rest.At)
	known := turn.Context{
		Opened: w.timeline.opened, Prompted: w.timeline.prompted, Step: open.step(report.States),
		Status: report, StatusLeads: true, Lag: closingDelay,
	}
	if report.At.Before(log.Latest().Start) && log.Latest().Kind == turn.Prompt {
		known.Lag = startWithin // it may log a prompt before it is busy
	}
	if w.status.PromptedAt == 0 {
		recheck := allowForOlderVersion(&known, c.main.recorded, now)
		wait.AddDeadline(recheck)
	}
	menu := report.States == session.Unblocked
	switch {
	case menu && !log.Last().After(w.timeline.rest.At):
		known.Status = w.timeline.rest
	case w.status.Status == "shell" && len(c.main.moved) > 0:
		log.LineUp(backgroundCommandWait)
	case w.status.Status == "busy":
		at, teams := w.teamIdleSince()
		wait.AddPaths(teams...)
		if !at.IsZero() {
			known.Status = session.Claim{States: session.AtRest, At: at, Why: "status file: busy only with a team that rests"}
			known.Lag = leadWakeDelay
		}
	}
	v := w.judge.Decide(&log, known, now)
	wait.AddDeadline(v.Recheck)
	if menu {
		v.Report = report
	}
	// Without the status file, nothing says that this is still the conversation on show.
	if report.States == 0 && (c.main.left || v.Fresh) {
		return turn.Verdict{Report: report, Transcript: session.Claim{Source: session.Transcript}}, wait
	}
	return v, wait
}

// allowForOlderVersion corrects what is known for the versions whose status file gives no time for the prompt.
// logged is the time of the newest record.
func allowForOlderVersion(known *turn.Context, logged, now time.Time) (recheck time.Time) {
	if known.Status.States != session.SetOf(session.NeedsApproval) {
		return time.Time{}
	}
	// They call a question a permission prompt too, so the call that tells the two apart is given time to be written.
	writtenBy := known.Status.At.Add(closingDelay)
	unwritten := known.Step.States == 0 && !logged.After(known.Status.At) // records are written in order
	switch {
	case known.Step.States.Has(session.NeedsInput):
		known.Status.States = session.SetOf(session.NeedsInput)
	case unwritten && provider.Upcoming(writtenBy, now):
		known.Status.States = session.Blocked | session.SetOf(session.Running)
		return writtenBy
	}
	return time.Time{}
}
