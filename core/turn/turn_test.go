package turn

import (
	"testing"
	"time"

	"agentdeck/core/session"
)

// talk is a conversation on a clock of its own.
type talk struct {
	*testing.T
	Log
	judge   Judge
	context Context
	now     time.Time
}

func newTalk(t *testing.T) *talk {
	opened := time.Unix(1_800_000_000, 0)
	return &talk{T: t, now: opened, context: Context{Opened: opened, Lag: time.Second}}
}

func (k *talk) tick() time.Time {
	k.now = k.now.Add(10 * time.Millisecond)
	return k.now
}

func (k *talk) status(states session.StateSet) {
	k.context.Status = session.Claim{States: states, At: k.tick()}
}

func (k *talk) turn(kind Kind, outcome Outcome) time.Time {
	k.Begin(kind, k.tick())
	k.End(outcome, k.tick())
	return k.now
}

// is wants a state now.
func (k *talk) is(want session.State) Verdict {
	k.Helper()
	v := k.judge.Decide(&k.Log, k.context, k.now)
	if got, _ := v.Rank(); got != want {
		k.Fatalf("got %v, want %v: %+v", got, want, v)
	}
	return v
}

// settles wants a state once no more time is asked for.
func (k *talk) settles(want session.State) Verdict {
	k.Helper()
	for {
		v := k.judge.Decide(&k.Log, k.context, k.now)
		if v.Recheck.IsZero() {
			return k.is(want)
		}
		k.is(session.Running)
		k.now = v.Recheck
	}
}

var states = map[Outcome]session.State{Finished: session.Done, Asked: session.NeedsInput, Failed: session.Error, Interrupted: session.Idle}

func TestATurnEndsAsItsOutcomeSaysOnceThatHasSettled(t *testing.T) {
	for outcome, state := range states {
		k := newTalk(t)
		k.is(session.Idle)
		end := k.turn(Prompt, outcome)
		k.status(session.AtRest)
		k.is(session.Running)
		if v := k.settles(state); !v.End.Equal(end) || !v.Transcript.At.Equal(end) || v.UnderWay() {
			t.Errorf("%v: got %+v, want it to end at %v", state, v, end)
		}
	}
}

func TestAShellCommandOrCompactionIsNoNews(t *testing.T) {
	for _, kind := range []Kind{Shell, Compaction} {
		for outcome, state := range states {
			k := newTalk(t)
			k.turn(kind, Finished)
			k.settles(session.Idle)
			k.turn(Prompt, outcome)
			before := k.settles(state)
			for aside := range states {
				k.Begin(kind, k.tick())
				k.is(session.Running)
				k.End(aside, k.tick())
				if after := k.settles(state); after != before {
					t.Errorf("%+v became %+v", before, after)
				}
			}
		}
	}
}

func TestACompactionWithinATurnDoesNotEndIt(t *testing.T) {
	k := newTalk(t)
	k.Begin(Prompt, k.tick())
	k.Begin(Compaction, k.tick())
	k.EndAside(Compaction, k.tick())
	k.settles(session.Running)
}

func TestAShellCommandThatTheModelAnswersIsATurn(t *testing.T) {
	k := newTalk(t)
	k.Begin(Shell, k.tick())
	k.Reply(k.tick())
	k.End(Finished, k.tick())
	k.settles(session.Done)
}

func TestANoticeIsNewsOnlyIfTheModelIsAskedAboutIt(t *testing.T) {
	k := newTalk(t)
	k.context.StatusLeads = true
	k.turn(Prompt, Finished)
	k.status(session.AtRest)
	before := k.settles(session.Done)
	k.Begin(Notice, k.tick())
	if after := k.is(session.Done); after != before {
		t.Errorf("%+v became %+v", before, after)
	}
	k.End(Failed, k.tick())
	k.settles(session.Error)
}

func TestWhatIsLinedUpHoldsDoneBackButNotForEver(t *testing.T) {
	k := newTalk(t)
	k.turn(Prompt, Finished)
	k.LineUp(time.Minute)
	k.now = k.now.Add(59 * time.Second)
	k.is(session.Running)
	k.settles(session.Done)
	k.turn(Automatic, Failed)
	k.LineUp(time.Minute)
	k.now = k.now.Add(Settle)
	k.is(session.Error)
}

func TestARestWithNoClosingRecordIsDoneOnlyAfterAReply(t *testing.T) {
	k := newTalk(t)
	k.status(session.AtRest)
	k.Begin(Prompt, k.tick())
	k.settles(session.Running) // the status is out of date
	k.status(session.AtRest)
	k.settles(session.Idle)

	k.Begin(Prompt, k.tick())
	k.Reply(k.tick())
	k.status(session.AtRest)
	done := k.settles(session.Done)
	k.End(Finished, k.tick())
	if late := k.is(session.Done); late != done {
		t.Errorf("the closing record turned %+v into %+v", done, late)
	}
}

func TestADialogThatLingersOnScreenDoesNotComeBackOnceTheStatusRests(t *testing.T) {
	for _, step := range []session.StateSet{0, session.ToolOpen} {
		k := newTalk(t)
		k.Begin(Prompt, k.tick())
		k.context.Step = session.Claim{States: step, At: k.tick()}
		var e session.Evidence
		e.Put(session.Claim{Source: session.Screen, States: session.SetOf(session.NeedsApproval), At: k.tick()})
		k.status(session.AtRest) // the person approved, and the log is behind
		v := k.judge.Decide(&k.Log, k.context, k.now)
		e.Put(v.Report)
		e.Put(v.Transcript)
		if got, _ := e.Resolve(k.now); got.State != session.Running {
			t.Errorf("with a step of %q it is %v", step, got.State)
		}
	}
}

func TestAnOldOutcomeDoesNotStandForAPromptThatLeftNoRecord(t *testing.T) {
	k := newTalk(t)
	k.turn(Prompt, Finished)
	k.settles(session.Done)
	k.context.Prompted = k.tick()
	k.status(session.AtRest)
	k.settles(session.Idle)
}

func TestTurnsFromBeforeAResumeOrACopyAreHistory(t *testing.T) {
	k := newTalk(t)
	k.turn(Prompt, Finished)
	k.context.Opened = k.tick()
	k.is(session.Idle)
	k.turn(Compaction, Finished)
	k.settles(session.Idle)
	k.Begin(Prompt, k.tick())
	k.Copied(k.tick())
	k.is(session.Idle)
}

func TestAConversationIsDoneOnlyAfterItsSubagent(t *testing.T) {
	parent, child := newTalk(t), newTalk(t)
	parent.turn(Prompt, Finished)
	done := parent.settles(session.Done)
	child.now = parent.now
	child.Begin(Prompt, child.tick())
	if !done.With(child.is(session.Running)).UnderWay() {
		t.Error("it is at rest while its subagent works")
	}
	child.End(Finished, child.tick())
	end := child.now
	if state, at := done.With(child.settles(session.Done)).Rank(); state != session.Done || !at.Equal(end) {
		t.Errorf("got %v at %v, want done at %v", state, at, end)
	}
}

func TestACompactionNeitherReleasesNorStrandsAQueue(t *testing.T) {
	for outcome, held := range map[Outcome]bool{Finished: false, Failed: true, Interrupted: true} {
		k := newTalk(t)
		k.Begin(Prompt, k.tick())
		early := k.tick()
		k.End(outcome, k.tick())
		k.Begin(Compaction, k.tick())
		meanwhile := k.tick()
		k.End(Finished, k.tick())
		s := new(session.Session)
		s.State, s.Since = k.settles(states[outcome]).Rank()
		if (WhyWait(s, early) != "") != held || WhyWait(s, meanwhile) != "" {
			t.Errorf("%v: a prompt from the turn waits for %q, and one from the compaction for %q", s.State, WhyWait(s, early), WhyWait(s, meanwhile))
		}
	}
}

func TestALogThatEndsWithAReplyIsFinallyDone(t *testing.T) {
	k := newTalk(t)
	k.Begin(Prompt, k.tick())
	if state, _ := k.Final(Context{}).Rank(); state != session.Running {
		t.Errorf("with no reply: %v", state)
	}
	k.Reply(k.tick())
	if state, _ := k.Final(Context{}).Rank(); state != session.Done {
		t.Errorf("with a reply: %v", state)
	}
}

func TestAFirstTurnThatEndsBeforeItIsRecordedIsNeverIdle(t *testing.T) {
	k := newTalk(t)
	k.status(session.SetOf(session.Running))
	k.is(session.Running)
	k.status(session.AtRest)
	k.is(session.Running)
	k.turn(Prompt, Finished)
	k.settles(session.Done)
}

func TestAnEndingWaitsForAScreenThatShowsWorkButNotForEver(t *testing.T) {
	for outcome, state := range states {
		k := newTalk(t)
		k.turn(Prompt, outcome)
		k.now = k.now.Add(4 * Settle)
		k.context.ShowsWork = true
		k.is(session.Running)
		k.context.ShowsWork = false
		k.is(state)
		k.context.ShowsWork = true
		k.settles(state)
	}
}
