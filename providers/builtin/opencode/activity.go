package opencode

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/attention"
	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

// status is what a process says of itself, through its server or the plugin.
type status struct{ Activities []activity }

// activity is what one session, which may be a subagent's, is doing.
type activity struct {
	ID       string
	Busy     bool
	Retrying bool
	Since    millis
	Asks     []request
}

// waitingRequest returns the first request that has been open too long for OpenCode to answer it by itself, or nil.
// It also returns when one before it will have been, or zero.
func (a activity) waitingRequest(now time.Time) (waiting *request, recheck time.Time) {
	for _, ask := range a.Asks {
		answeredBy := ask.Since.time().Add(autoAnswerDelay)
		if !provider.Upcoming(answeredBy, now) {
			return &ask, recheck
		}
		recheck = attention.Earliest(recheck, answeredBy)
	}
	return nil, recheck
}

// refineBusy adds to a report of "busy" what the database knows of the turn, whose last record is from recorded.
func refineBusy(report session.Claim, log *turn.Log, step session.Claim, recorded time.Time) session.Claim {
	if report.States != running {
		return report
	}
	if !log.Open() { // a dialog from before the turn's end only lingers on screen
		report.At = provider.Latest(report.At, log.Last())
		return report
	}
	switch step.States {
	case session.SetOf(session.NeedsInput): // the process hears of a question later
		report.States |= step.States
	case running: // a dialog from before that record only lingers on screen
		report.At = provider.Latest(report.At, recorded)
	}
	return report
}

// request is an approval or a question that waits for the person.
type request struct {
	ID       string
	Question bool
	Since    millis
}

func (r request) claim() session.Claim {
	c := session.Claim{Source: session.Report, States: session.SetOf(session.NeedsApproval), At: r.Since.time(), Why: "request open"}
	if r.Question {
		c.States = session.SetOf(session.NeedsInput)
	}
	return c
}

// with returns the status after one of the server's events, and leaves s as it was. plugin.ts does the same.
func (s status) with(event gjson.Result, now millis) (next status, matters bool) {
	about := event.Get("properties")
	a := activity{ID: about.Get("sessionID").String()}
	same := func(other activity) bool { return other.ID == a.ID }
	i := slices.IndexFunc(s.Activities, same)
	if i >= 0 {
		a = s.Activities[i]
	}
	kind := event.Get("type").Str
	switch kind {
	case "session.status":
		busy := about.Get("status.type").Str != "idle"
		retrying := about.Get("status.type").Str == "retry"
		sameTurn := i >= 0 && busy == a.Busy
		if sameTurn && retrying == a.Retrying {
			return s, false
		}
		a.Retrying = retrying
		if sameTurn {
			break
		}
		a.Busy = busy
		a.Since = now
		a.Asks = nil // a request outlives an aborted turn, with no event to end it
	case "permission.asked", "question.asked":
		a.Asks = append(slices.Clone(a.Asks), request{ID: about.Get("id").Str, Question: kind == "question.asked", Since: now})
	case "permission.replied", "question.replied", "question.rejected":
		a.Asks = slices.DeleteFunc(slices.Clone(a.Asks), func(r request) bool { return r.ID == about.Get("requestID").Str })
	default:
		return s, false
	}
	all := slices.DeleteFunc(slices.Clone(s.Activities), same)
	oldest := slices.IndexFunc(all, func(a activity) bool { return !a.Busy })
	if len(all) >= maxActivities && oldest >= 0 {
		all = slices.Delete(all, oldest, oldest+1)
	}
	return status{Activities: append(all, a)}, true
}

// maxActivities is how many sessions are remembered, unless more are busy.
const maxActivities = 16

// of returns the activities of a conversation's threads.
func (s *status) of(c *conversation) []activity {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Activities), func(a activity) bool {
		return !slices.ContainsFunc(c.threads, func(t thread) bool { return t.id == a.ID })
	})
}
