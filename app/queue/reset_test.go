package queue

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

var inOtherTerminal = session.Key{Host: session.Local, PID: 1<<30 + 2, Start: 1}

// hitLimit stops a session at a limit, whose reset its CLI tells unless that is zero.
func (q *rig) hitLimit(key session.Key, reset time.Time) {
	facts := session.Facts{Channel: true}
	if !reset.IsZero() {
		facts.Limits = []session.Limit{{WindowMinutes: 300, UsedPercent: 100, At: time.Now(), ResetsAt: reset}}
	}
	claims := claimOf(session.Error)
	claims[0].Failure = session.ReasonLimit
	q.post(session.Update{Key: key, Facts: &facts, Claims: claims})
}

func (q *rig) atReset(_ context.Context, s *session.Session) (session.Result, error) {
	return q.queue.ContinueAtReset(s)
}

// withStop runs a test with cli-1 stopped at a limit that resets in an hour.
func withStop(t *testing.T, test func(q *rig, reset time.Time)) {
	withSession(t, func(q *rig) {
		reset := time.Now().Add(time.Hour)
		q.hitLimit(inTerminal, reset)
		test(q, reset)
	})
}

func sleepPast(reset time.Time) { time.Sleep(time.Until(reset) + resetMargin + time.Second) }

func TestNothingIsContinuedAtTheResetUnlessThatWasChosen(t *testing.T) {
	withStop(t, func(q *rig, reset time.Time) {
		sleepPast(reset)
		q.wantSent()
	})
}

func TestAllAtOneLimitAreContinuedOnceAtItsReset(t *testing.T) {
	withStop(t, func(q *rig, reset time.Time) {
		q.list(inOtherTerminal, "other")
		q.hitLimit(inOtherTerminal, reset)
		q.do("cli-2", "2 will continue at ", q.atReset)
		q.do("cli-1", "2 will continue at ", q.atReset)
		status := q.deck.Status()
		if len(status.Alerts) != 0 || status.LimitStopOf("cli-1").OffersContinue() {
			t.Errorf("the alert or the offer stands: %+v", status.Snapshot)
		}
		time.Sleep(time.Until(reset))
		q.wantSent()
		sleepPast(reset)
		q.mu.Lock()
		slices.Sort(q.sent)
		q.mu.Unlock()
		q.wantSent("cli-1 go on", "cli-2 go on")
		q.wantHeld("cli-1", session.Outbox{})
	})
}

func TestOtherPromptsWaitForTheResetAndFollowTheContinue(t *testing.T) {
	withSession(t, func(q *rig) {
		reset := time.Now().Add(time.Hour)
		q.add("cli-1", "before")
		q.hitLimit(inTerminal, reset)
		q.do("cli-1", "1 will continue", q.atReset)
		q.add("cli-1", "after")
		q.wantSent()
		sleepPast(reset)
		q.enter(session.Done)
		q.enter(session.Done)
		q.wantSent("cli-1 go on", "cli-1 before", "cli-1 after")
	})
}

func TestASessionThatWentOnIsNotContinuedAtTheReset(t *testing.T) {
	withStop(t, func(q *rig, reset time.Time) {
		q.do("cli-1", "1 will continue", q.atReset)
		time.Sleep(time.Minute)
		q.enter(session.Running)
		q.enter(session.Done)
		sleepPast(reset)
		q.wantSent()
		q.wantHeld("cli-1", session.Outbox{})
	})
}

func TestALaterStopIsNotContinuedThoughItsTurnWasNeverSeenToRun(t *testing.T) {
	withStop(t, func(q *rig, reset time.Time) {
		q.do("cli-1", "1 will continue", q.atReset)
		time.Sleep(time.Minute)
		later := session.Facts{Channel: true, TurnStart: time.Now(), TurnEnd: time.Now()}
		q.post(session.Update{Key: inTerminal, Facts: &later})
		sleepPast(reset)
		q.wantSent()
		q.wantHeld("cli-1", session.Outbox{})
	})
}

func TestAContinueAtTheResetWaitsOutADraft(t *testing.T) {
	withStop(t, func(q *rig, reset time.Time) {
		q.do("cli-1", "1 will continue", q.atReset)
		q.behave(errors.Join(provider.ErrUntouched, errors.New("a draft")), false)
		sleepPast(reset)
		q.wantSent()
		q.behave(nil, false)
		time.Sleep(2 * retryAfter)
		q.wantSent("cli-1 go on")
	})
}

func TestAContinueAtTheResetIsStoredWithItsTime(t *testing.T) {
	withStop(t, func(q *rig, reset time.Time) {
		q.do("cli-1", "1 will continue", q.atReset)
		queued, _ := q.open().outbox.of(inTerminal)
		if p, _ := atReset(queued); p.NotBefore != reset.Add(resetMargin).Unix() {
			t.Errorf("the next run finds %+v", queued)
		}
	})
}

func TestWithNoStopOrNoKnownResetItIsRefused(t *testing.T) {
	withSession(t, func(q *rig) {
		q.do("cli-1", "cli-1 is not stopped at a limit", q.atReset)
		q.hitLimit(inTerminal, time.Time{})
		q.do("cli-1", "cli-1 does not say when its limit resets", q.atReset)
		q.wantHeld("cli-1", session.Outbox{})
	})
}
