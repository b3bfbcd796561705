package gemini

import (
	"slices"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/builtin/gemini/geminihook"
)

func dialog(state session.State, at time.Time) session.Claim {
	return session.Claim{Source: session.Screen, States: session.SetOf(state), At: at}
}

func TestAFreshChatIsIdleUnlessTheTrustScreenShows(t *testing.T) {
	f := newFixture(t)
	f.title(ready)
	f.Want(session.Idle, "")
	if v := f.Verdict(f.w.rules.ReadTitle(ready), dialog(session.NeedsApproval, f.Now)); v.State != session.NeedsApproval {
		t.Errorf("on the trust screen: %v", v.State)
	}
}

func TestATurnEndsAsItsLastRecordsSayWithNoTitle(t *testing.T) {
	f := newFixture(t)
	for want, records := range map[session.State][]string{
		session.Done:  {answer("m", toolCall("c", "replace", "success", "null")), results, answer("last")},
		session.Error: {`{"$rewindTo":"u"}`, apiError, advice},
		session.Idle:  {answer("m", toolCall("c", "replace", "cancelled", "null")), cancelled, `{"$patch":{"removeIds":["m"]}}`},
	} {
		f.write(prompt)
		f.Want(session.Running, "")
		f.write(answer("m", scheduled("replace")))
		f.Want(session.Running, "replace")
		if v := f.Verdict(dialog(session.NeedsApproval, f.Tick())); v.State != session.NeedsApproval || v.Tool != "replace" {
			t.Errorf("with a dialog: %+v", v)
		}
		f.write(records...)
		f.Want(want, "")
		if posts := len(f.Posts); f.LookOnce() || len(f.Posts) != posts {
			t.Errorf("%v is not asleep", want)
		}
	}
}

func TestTheFirstOpenCallIsTheOneThatWaits(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, answer("m", scheduled("replace"), scheduled(geminihook.QuestionTool)))
	f.Want(session.Running, "replace")
	f.write(answer("m", toolCall("c", "replace", "success", "null"), scheduled(geminihook.QuestionTool)))
	f.Want(session.NeedsInput, geminihook.QuestionTool)
}

func TestTextBeforeACallIsNotDone(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, answer("m"))
	f.LookOnce()
	f.write(answer("m", scheduled("replace")))
	f.Want(session.Running, "replace")
	f.Never(session.Done)
}

func TestAReplyIsNotDoneWhileTheTitleSaysWorking(t *testing.T) {
	f := newFixture(t)
	f.title(working)
	f.say()
	replied := f.Now
	f.Want(session.Running, "")
	f.title(ready)
	f.Want(session.Done, "")
	f.title(working) // a shell command, which is no news
	if f.Look(); f.Verdict(f.w.rules.ReadTitle(working)).State != session.Running {
		t.Errorf("during a command: %+v", f.Verdict())
	}
	f.title(ready)
	if f.Look(); f.Verdict().State != session.Done || !f.Verdict().At.Equal(replied) {
		t.Errorf("got %+v, want done since %v", f.Verdict(), replied)
	}
}

func TestAChatThatMissesATurnGivesWayToTheTitle(t *testing.T) {
	f := newFixture(t)
	f.say()
	f.Want(session.Done, "")
	f.title(working)
	if f.Look(); f.Verdict(f.w.rules.ReadTitle(working)).State != session.Running {
		t.Errorf("got %+v", f.Verdict())
	}
}

func TestATurnWhoseRecordsComeLateIsNotIdleWhenItsTitleRests(t *testing.T) {
	f := newFixture(t)
	f.say()
	f.Want(session.Done, "")
	f.title(working)
	f.Look()
	// The pane is seen at rest a moment before the watcher hears of that.
	prompt := session.Claim{Source: session.Screen, States: session.AtRest, At: f.Tick()}
	if got := f.Verdict(prompt).State; got != session.Running {
		t.Errorf("it is %s", got)
	}
	if got := f.Verdict(dialog(session.NeedsInput, time.Time{})).State; got != session.NeedsInput {
		t.Errorf("with a dialog, it is %s", got)
	}
}

func TestADialogThatLingersAfterItsToolHasRunDoesNotBlock(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, answer("m", scheduled("replace")))
	lingering := dialog(session.NeedsApproval, f.Tick())
	f.Pass(time.Minute)
	f.write(answer("m", toolCall("c", "replace", "success", "null")), results)
	if f.Look(); f.Verdict(lingering).State != session.Running {
		t.Errorf("got %+v", f.Verdict(lingering))
	}
}

func TestHistoryThatFollowsAQueuedTurnDoesNotUndoIt(t *testing.T) {
	f := newFixture(t)
	records := compression(f.id)
	f.write(records[0])
	f.say()
	f.write(records[1:]...)
	f.Want(session.Done, "")
}

func TestATurnThatNoRecordEndsBecomesIdleByTheTitle(t *testing.T) {
	f := newFixture(t)
	f.title(ready)
	f.write(prompt)
	if f.LookOnce(); f.Verdict().State != session.Running {
		t.Errorf("before the title has caught up: %v", f.Verdict().State)
	}
	f.Want(session.Idle, "")
}

func TestWhatHappensAtThePromptStartsAndEndsNoTurn(t *testing.T) {
	f := newFixture(t)
	f.say()
	f.Want(session.Done, "")
	before := f.Verdict()
	f.write(apiError, user("I ran the following shell command:\nZEBRA"))
	f.write(compression(f.id)...)
	if f.Want(session.Done, ""); f.Verdict() != before {
		t.Errorf("%+v became %+v", before, f.Verdict())
	}
	f.WantInput(1000)
}

func TestCompressionWithinATurnKeepsItRunning(t *testing.T) {
	f := newFixture(t)
	f.write(prompt)
	f.write(compression(f.id)...)
	f.Want(session.Running, "")
}

func compression(id string) []string {
	const history = `{"id":"h","timestamp":"$T","type":"gemini","content":[{"text":"ZEBRA"}]}`
	return []string{`{"$set":{"sessionId":"` + id + `"}}`, prompt, history, prompt, history, `{"$patch":{"removeIds":["m"]}}`}
}

func TestAnUnreadableChatLeavesTheStateToOtherSources(t *testing.T) {
	f := newFixture(t)
	f.write(`{"id":"u","timestamp":"$T","type":"human","content":"ZEBRA"}`)
	if f.Want(session.Unknown, ""); f.Facts.Skipped != 1 {
		t.Errorf("skipped %d", f.Facts.Skipped)
	}
}

func TestAClockSetBackHidesNoDone(t *testing.T) {
	f := newFixture(t)
	f.SetClockBack(f.say)
}

func TestAClockSetBackDuringATurnHidesNoDone(t *testing.T) {
	f := newFixture(t)
	f.Pass(time.Hour)
	f.write(prompt)
	f.Want(session.Running, "")
	f.Pass(-time.Hour)
	f.write(answer("m"))
	f.Want(session.Done, "")
}

func TestHistoryThatEndsWithAPromptStartsNoTurn(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, answer("m", toolCall("c", "replace", "cancelled", "null")), cancelled)
	f.Want(session.Idle, "")
	before := f.Verdict()
	records := compression(f.id)
	f.write(slices.Insert(records, len(records)-1, prompt)...)
	if f.Want(session.Idle, ""); f.Verdict() != before {
		t.Errorf("%+v became %+v", before, f.Verdict())
	}
	f.write(prompt, `{"$patch":{"updates":[]}}`)
	f.Want(session.Running, "")
}
