package pi

import (
	"net/http"
	"strconv"
	"time"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

// compactionWait is how long pi may take to compact a conversation that was too long, before it asks the model again.
const compactionWait = 3 * time.Minute

// response matches the start of a failed reply's errorMessage. pi keeps the HTTP status and the body nowhere else.
var response = lazy.Regexp(`(?s)\A([45]\d\d):? (\{.*)?`)

// parseFailure returns the status, or 0, and the reason in an errorMessage.
func parseFailure(errorMessage string) (status int64, reason session.Reason) {
	m := response().FindStringSubmatch(errorMessage)
	if m == nil {
		return 0, session.ReasonOther
	}
	status, _ = strconv.ParseInt(m[1], 10, 64) // digits
	return status, provider.ReasonOfResponse(status, m[2])
}

// retryAfterFailure takes the hiding of a failed reply from the model. pi does that before it tries the request
// again. It tries a bad request again only if the conversation was too long, and compacts that first.
func (t *transcript) retryAfterFailure(at time.Time) {
	failed := t.turn.Latest()
	t.turn.Reopen(at)
	badRequest := t.failedStatus == http.StatusBadRequest || t.failedStatus == http.StatusRequestEntityTooLarge
	if !badRequest {
		t.turn.Retry(at)
		return
	}
	t.turn.Fail(session.ReasonContext, failed.End)
	t.overflowed = true
}

// allowForCompaction leaves it to the screen whether a turn that overflowed has failed, since a compaction that fails leaves no record.
func allowForCompaction(v turn.Verdict, now time.Time) turn.Verdict {
	compactedBy := v.End.Add(compactionWait)
	if v.Transcript.States == session.SetOf(session.Error) && now.Before(compactedBy) && !session.Ahead(v.End, now) {
		v.Transcript.States |= session.SetOf(session.Running)
		v.Transcript.Why = "the conversation was too long, and may be being compacted"
		v.Recheck = compactedBy
	}
	return v
}
