package provider

import (
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/rules"
)

// TitleStatus follows a pane's title that has a mark while the CLI is at work or waits, and none at rest.
// Until it has seen a mark it says nothing, since the marks may be turned off.
type TitleStatus struct {
	// Rules has a title rule for each mark.
	Rules *rules.Set
	// Lag is how long after the title has come to rest the turn's last record may still be written.
	Lag time.Duration

	// status is what the title says now, and before what it said until then.
	status, before session.Claim
}

// Note takes the newest title.
func (s *TitleStatus) Note(title string, now time.Time) {
	states := s.status.States
	switch {
	case s.Rules.ReadTitle(title).States != 0:
		states = session.SetOf(session.Running) | session.Blocked
	case states != 0 && title != "":
		states = session.AtRest
	}
	if states != s.status.States {
		s.before = s.status
		s.status = session.Claim{States: states, At: now, Why: "the pane's title"}
	}
}

// Rested returns when the title came to rest, or zero if it is not known to be at rest.
func (s *TitleStatus) Rested() time.Time {
	if s.status.States != session.AtRest {
		return time.Time{}
	}
	return s.status.At
}

// Decide is [turn.Judge.Decide] with the title as the CLI's status. The verdict has no report: a title is read
// only with the screen, so it must not slow the reading of that, as a CLI's own word on its dialogs does.
func (s *TitleStatus) Decide(judge *turn.Judge, log *turn.Log, known turn.Context, now time.Time) turn.Verdict {
	known.Status = s.status
	known.Lag = s.Lag
	// Work that has left no record may yet leave one, or lead to another conversation.
	recordedBy := s.Rested().Add(s.Lag / 4)
	awaited := s.before.At.After(log.Last()) && Upcoming(recordedBy, now)
	if awaited {
		known.Status = s.before
	}
	v := judge.Decide(log, known, now)
	if awaited {
		v.Recheck = recordedBy
	}
	if v.Transcript.States == 0 && v.Report.States.Has(session.Running) { // work that has no record, such as a compaction
		v.Transcript = v.Report
		v.Transcript.Source = session.Transcript
		v.Transcript.States = session.SetOf(session.Running) // so that a dialog from before the title is known to linger
	}
	v.Report = session.Claim{Source: session.Report}
	return v
}
