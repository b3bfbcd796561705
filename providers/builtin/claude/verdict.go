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
	// startWithin is how long the status file may show a prompt before it shows the turn.
	startWithin = 5 * time.Second
	// commandPatience is how long a command that was moved to the background counts as part
	// of its turn. The model goes on when it ends, but it may be a server, which never does.
	commandPatience = 5 * time.Minute
)

// timeline is what the status file has shown so far. It outlasts the file.
type timeline struct {
	opened, prompted time.Time
	// rest is the last status at rest. No older call is still open.
	rest  session.Claim
	marks provider.Marks
}

func (h *timeline) follow(s *status, now time.Time, alarm *provider.Alarm) {
	h.opened, h.prompted, h.rest.At = session.Rewound(h.opened, now), session.Rewound(h.prompted, now), session.Rewound(h.rest.At, now)
	h.opened = provider.Latest(h.opened, h.marks.Past(s.StartedAt.time(), now), h.marks.Past(s.SessionSince.time(), now))
	report := s.claim()
	if report.States == session.AtRest {
		h.rest = report
		h.rest.At = h.marks.Past(report.At, now)
	}
	starting := report.States == session.AtRest && s.PromptedAt > s.StatusUpdatedAt
	if !starting || !alarm.Before(s.PromptedAt.time().Add(startWithin), now) {
		h.prompted = provider.Latest(h.prompted, h.marks.Past(s.PromptedAt.time(), now))
	}
}

// verdict gives the judge what the status file and a conversation's transcripts say.
func (w *watcher) verdict(c *conversation, now time.Time) turn.Verdict {
	report, log := w.status.claim(), c.main.turn
	open := c.openCalls(w.timeline.rest.At)
	known := turn.Context{
		Opened: w.timeline.opened, Prompted: w.timeline.prompted, Step: open.step(report.States),
		Status: report, StatusLeads: true, Lag: closingDelay,
	}
	if w.status.PromptedAt == 0 {
		w.allowForOlderVersion(&known, &log, now)
	}
	menu := report.States == session.Unblocked
	switch {
	case menu && !log.Last().After(w.timeline.rest.At):
		known.Status = w.timeline.rest
	case w.status.Status == "shell" && len(c.main.moved) > 0:
		log.LineUp(commandPatience)
	case w.status.Status == "busy":
		if at := w.teamRested(c); !at.IsZero() {
			known.Status = session.Claim{States: session.AtRest, At: at, Why: "status file: busy only with a team that rests"}
			known.Lag = mailDelay
		}
	}
	v := w.judge.Decide(&log, known, now)
	w.alarm.Until(v.Recheck, now)
	if menu {
		v.Report = report
	}
	// Without the status file, nothing says that this is still the conversation on show.
	if report.States == 0 && (c.main.left || v.Fresh) {
		return turn.Verdict{Report: report, Transcript: session.Claim{Source: session.Transcript}}
	}
	return v
}

// allowForOlderVersion corrects what is known for the versions whose status file gives no time for the prompt.
func (w *watcher) allowForOlderVersion(known *turn.Context, log *turn.Log, now time.Time) {
	if known.Status.States == session.SetOf(session.NeedsApproval) {
		known.Status.States = w.olderWait(known.Step, now)
	}
	if known.Status.At.Before(log.Latest().Start) && log.Latest().Kind == turn.Prompt {
		known.Lag = startWithin // they may log a prompt before they are busy
	}
}

// olderWait says what a permission prompt is in older versions.
// They call a question one too, so the call that tells is given time to be written.
func (w *watcher) olderWait(step session.Claim, now time.Time) session.StateSet {
	switch {
	case step.States.Has(session.NeedsInput):
		return session.SetOf(session.NeedsInput)
	case step.States == 0 && w.alarm.Before(w.status.StatusUpdatedAt.time().Add(closingDelay), now):
		return session.Blocked | session.SetOf(session.Running)
	}
	return session.SetOf(session.NeedsApproval)
}
