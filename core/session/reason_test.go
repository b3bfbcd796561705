package session

import (
	"testing"
	"time"
)

func TestOnlyErrorsAndBlocksHaveAReason(t *testing.T) {
	for _, c := range []struct {
		given Reason
		state State
		want  Reason
	}{
		{given: ReasonLimit, state: Error, want: ReasonLimit},
		{given: ReasonLimit, state: NeedsInput, want: ReasonLimit},
		{given: ReasonLimit, state: Running},
		{given: ReasonLimit, state: Done},
		{state: Error, want: ReasonOther},
		{given: "\x1b[2Jmy prompt", state: Error, want: ReasonOther},
		{given: ReasonOther, state: NeedsApproval},
	} {
		if got := c.given.In(c.state); got != c.want {
			t.Errorf("%q in %s is %q, want %q", c.given, c.state, got, c.want)
		}
	}
}

func TestAFailureCountsOnlyFromAClaimThatAgreesWithTheState(t *testing.T) {
	now := time.Now()
	failed := Claim{Source: Transcript, States: SetOf(Error), Failure: ReasonAuth, At: now}
	retrying := Claim{Source: Screen, States: SetOf(Running), Retrying: true, At: now}
	dialog := Claim{Source: Screen, States: SetOf(NeedsInput), At: now.Add(time.Second)}
	for name, c := range map[string]struct {
		claims   []Claim
		failure  Reason
		retrying bool
	}{
		"an error":                   {claims: []Claim{{Source: Report, States: AtRest}, failed, retrying}, failure: ReasonAuth},
		"a new turn":                 {claims: []Claim{{Source: Report, States: SetOf(Running)}, failed}},
		"a retry":                    {claims: []Claim{{Source: Report, States: SetOf(Running)}, retrying}, retrying: true},
		"a dialog after the failure": {claims: []Claim{failed, dialog}},
	} {
		var e Evidence
		for _, claim := range c.claims {
			e.Put(claim)
		}
		v, _ := e.Resolve(now.Add(time.Second))
		if v.Failure != c.failure || v.Retrying != c.retrying {
			t.Errorf("%s: got %+v", name, v)
		}
	}
}

func TestLabelsAndHeadlinesNameTheReason(t *testing.T) {
	for _, c := range []struct {
		session         Session
		label, headline string
	}{
		{session: Session{State: Error, Reason: ReasonOther}, label: "ERROR", headline: "stopped with an error"},
		{session: Session{State: Error, Reason: ReasonContext}, label: "CONTEXT FULL", headline: "stopped: CONTEXT FULL"},
		{session: Session{State: NeedsInput, Reason: ReasonLimit}, label: "LIMIT", headline: "needs input: LIMIT"},
		{session: Session{State: Running, Retrying: true}, label: "RETRYING", headline: "has gone quiet"},
		{
			session: Session{State: Error, Reason: ReasonCrashed, Ended: true, Source: Detect},
			label:   "CRASHED", headline: "ended with its work unfinished: CRASHED",
		},
	} {
		label, headline := c.session.Label(), c.session.headline(c.session.State).Text
		if label != c.label || headline != c.headline {
			t.Errorf("got %q and %q, want %q and %q", label, headline, c.label, c.headline)
		}
	}
}

func TestContextIsAPercentageOnlyWhereItsSizeIsKnown(t *testing.T) {
	for _, c := range []struct {
		context           *Context
		percent           int
		known, nearlyFull bool
	}{
		{},
		{context: &Context{Used: 500_000}},
		{context: &Context{Used: -1, Size: 100}},
		{context: &Context{Used: 799, Size: 1000}, percent: 79, known: true},
		{context: &Context{Used: 800, Size: 1000}, percent: 80, known: true, nearlyFull: true},
		{context: &Context{Used: 1 << 62, Size: 1000}, percent: 100, known: true, nearlyFull: true},
	} {
		percent, known := c.context.Percent()
		if percent != c.percent || known != c.known || c.context.NearlyFull() != c.nearlyFull {
			t.Errorf("%+v: %d%%, known %t, nearly full %t", c.context, percent, known, c.context.NearlyFull())
		}
	}
}
