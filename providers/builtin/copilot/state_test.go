package copilot

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agentdeck/core/session"
)

func TestAFreshPromptIsIdleUnlessTheScreenAsksForTrust(t *testing.T) {
	f := newFixture(t)
	if timer := f.LookOnce(); timer || f.Verdict().State != session.Idle {
		t.Errorf("got %+v, timer %v", f.Verdict(), timer)
	}
	trust := session.Claim{Source: session.Screen, States: session.SetOf(session.NeedsApproval), At: f.Tick()}
	if v := f.Verdict(trust); v.State != session.NeedsApproval {
		t.Errorf("got %+v", v)
	}
}

func TestApprovalShowsBeforeTheFlagCatchesUpAndEndsWithItsAnswer(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, tool("a", "bash"), request("a"))
	f.Want(session.NeedsApproval, "bash")
	first := f.Verdict().At
	f.working(true)
	f.write(sub(request("b"), tool("b", "edit"), tool("c", "view"), result("c", ""), reply))
	if f.Want(session.NeedsApproval, "bash"); !f.Verdict().At.Equal(first) {
		t.Error("another agent's work made a second alert")
	}
	f.write(answer("a"))
	if f.Want(session.NeedsApproval, "edit"); !f.Verdict().At.After(first) {
		t.Error("the second request is no new alert")
	}
	f.write(answer("b"), sub(result("b", "")))
	f.Pass(time.Minute)
	f.Want(session.Running, "bash")
	f.write(result("a", ""), modelEnd)
	f.Want(session.Running, "")
	f.Never(session.Done)
	f.finish()
}

func TestADialogThatLingersAfterItsAnswerDoesNotBlockAgain(t *testing.T) {
	for name, c := range map[string]struct{ opens, closes []string }{
		"approved": {request("a"), answer("a")},
		"denied":   {request("a"), slices.Concat(answer("a"), abort)},
		"answered": {tool("a", "ask_user"), result("a", "")},
		"finished": {request("a"), slices.Concat(answer("a"), reply)},
	} {
		f := newFixture(t)
		f.ask()
		f.write(c.opens)
		dialog := session.Claim{Source: session.Screen, States: session.SetOf(session.NeedsApproval), At: f.Tick()}
		f.Pass(time.Minute)
		f.write(c.closes)
		f.Pass(time.Second)
		if f.LookOnce(); f.Verdict(dialog).State.Blocked() {
			t.Errorf("%s: got %+v", name, f.Verdict(dialog))
		}
	}
}

func TestQuestionsAndPlansBlock(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.write(tool("a", "ask_user"))
	f.Want(session.NeedsInput, "ask_user")
	f.write(result("a", ""), tool("b", "exit_plan_mode"))
	f.Want(session.NeedsApproval, "exit_plan_mode")
	f.write(result("b", ""))
	f.Want(session.Running, "")
}

func TestATurnThatIsCutShortIsIdleNeverDone(t *testing.T) {
	for name, steps := range map[string][][]string{
		"in a tool":               {tool("a", "bash"), modelEnd, abort},
		"on a request":            {tool("a", "bash"), request("a"), abort, modelEnd},
		"after part of a reply":   {reply, abort},
		"before part of a reply":  {abort, reply},
		"subagent killed":         {subagent("started", "a"), reply},
		"closing records renamed": {record("answer", "")},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.ask()
			f.finish()
			f.States = nil
			f.write(prompt)
			for _, step := range steps {
				f.write(step)
				f.LookOnce()
			}
			f.working(false)
			f.Want(session.Idle, "")
			f.Never(session.Done)
			f.ask() // and nothing is left open
			f.finish()
		})
	}
}

func TestAFailedTurnIsAnErrorButOtherFailuresAreNot(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.write(sub(failure))
	f.Want(session.Running, "")
	f.write(modelEnd, failure)
	f.working(false)
	f.Want(session.Error, "")
	f.Never(session.Done)
	f.ask()
	f.finish()
	f.write(failure, abort)
	f.Want(session.Done, "")
}

func TestBackgroundSubagentsGiveOneDoneAfterTheLast(t *testing.T) {
	f := newFixture(t)
	f.remove("open-sessions-state.json")
	f.write(prompt, subagent("started", "a"), subagent("started", "b"), reply, sub(prompt, reply), subagent("completed", "a"), reply)
	f.Want(session.Running, "")
	f.write(subagent("failed", "b"))
	f.Want(session.Running, "")
	f.Never(session.Done)
	f.write(reply)
	f.Want(session.Done, "")
}

func TestDoneIsOneEventWhateverFollows(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.write(reply)
	if f.Want(session.Done, ""); !f.Facts.Background {
		t.Error("the flag is still raised, but no background shell is shown")
	}
	done := f.Verdict().At
	f.write(record("session.shutdown", ""))
	f.Want(session.Done, "")
	f.working(false)
	f.write(record("tool.execution_start", `"toolCallId":"mine"`), result("mine", ""))
	if f.Want(session.Done, ""); !f.Verdict().At.Equal(done) || !f.Facts.TurnEnd.Equal(done) {
		t.Errorf("done moved from %v to %v", done, f.Verdict().At)
	}
	posts := len(f.Posts)
	if f.Look(); len(f.Posts) != posts {
		t.Error("posted with no news")
	}
}

func TestARequestBetweenTurnsBlocksUntilItIsAnswered(t *testing.T) {
	f := newFixture(t)
	f.write(request("a"))
	f.Want(session.NeedsApproval, "")
	f.write(answer("a"))
	f.Want(session.Idle, "")
}

func TestACompactionOrShellCommandIsRunningAndNoNews(t *testing.T) {
	f := newFixture(t)
	end := record("session.compaction_complete", `"success":false`)
	f.ask()
	f.write(record("session.compaction_start", `"trigger":"threshold"`))
	f.Pass(5 * time.Minute)
	f.Want(session.Running, "")
	f.write(end)
	f.Want(session.Running, "")
	f.finish()
	done := f.Verdict().At
	for _, followAsides := range [][2][]string{
		{record("session.compaction_start", `"trigger":"manual"`), end},
		{record("tool.user_requested", `"toolCallId":"mine"`), result("mine", `"isUserRequested":true,`)},
	} {
		f.write(followAsides[0])
		f.Want(session.Running, "")
		f.write(followAsides[1])
		if f.Want(session.Done, ""); !f.Verdict().At.Equal(done) {
			t.Errorf("done moved from %v to %v", done, f.Verdict().At)
		}
	}
}

func TestAForkCountsOnlyItsOwn(t *testing.T) {
	f := newFixture(t)
	forked := func(message string) []string {
		return record("session.info", `"infoType":"fork","message":%q`, message)
	}
	f.write(usage, usage, forked("Forked from ZEBRA"), usage, forked("Forked this session into ZEBRA"))
	f.WantInput(1000)
}

func TestAResumedConversationReplaysNothing(t *testing.T) {
	for _, last := range [][]string{reply, failure, slices.Concat(tool("a", "bash"), request("a"))} {
		f := newFixture(t)
		f.id = "old"
		f.working(true) // as a killed process left it
		f.write(prompt, usage, last)
		f.Pass(time.Minute)
		f.remove(f.lockName("first"))
		f.show("old") // there is no lock until the first prompt
		if f.Want(session.Idle, ""); f.Facts.Tokens == nil || len(f.Posts) != 1 {
			t.Errorf("got %+v", f.Posts)
		}
		f.write(record("session.resume", ""))
		f.ask()
	}
}

func TestClearLeavesTheOldConversationBehind(t *testing.T) {
	f := newFixture(t)
	f.write(usage)
	f.ask()
	f.remove(f.lockName("first"))
	f.open("second")
	if f.Want(session.Idle, ""); f.Facts.Tokens != nil || f.Facts.Conversation != "second" {
		t.Errorf("got %+v", f.Facts)
	}
}

func TestAHiddenConversationShowsWhileItIsTheMostUrgent(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.open("second")
	f.Want(session.Running, "")
	f.id = "first"
	f.write(tool("a", "bash"), request("a"))
	f.Want(session.NeedsApproval, "bash")
	f.write(answer("a"), result("a", ""))
	f.finish()
	f.id = "second"
	f.ask()
	f.finish()
	if f.Facts.Conversation != "second" {
		t.Errorf("got %+v", f.Facts)
	}
	f.States = nil
	for _, id := range []string{"third", "first"} {
		f.open(id)
		f.Want(session.Idle, "")
	}
	f.Never(session.Done)
}

func TestWithoutTheLogTheLocksNameTheConversation(t *testing.T) {
	f := newFixture(t)
	f.open("second")
	f.open("another-process")
	f.remove(f.lockName("another-process"))
	f.remove("logs")
	f.id = "second"
	if f.ask(); f.Facts.Conversation != "second" {
		t.Errorf("got %+v", f.Facts)
	}
	f.finish()
}

func TestAReusedPidInheritsNothing(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, reply)
	f.w.agent.Started = time.Now().Add(time.Hour)
	f.Want(session.Unknown, "")
}

func TestWithoutTheFlagSilenceIsUnknown(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.Write("open-sessions-state.json", `{"fir`)
	f.Pass(time.Minute)
	f.Want(session.Running, "") // a half-written file changes nothing
	f.Write("open-sessions-state.json", `{"first":{"busy":true}}`)
	f.Want(session.Unknown, "")
}

func TestAnOldDoneDoesNotStandForATurnThatLeftNoRecord(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.finish()
	f.States = nil
	f.Pass(time.Minute)
	f.working(true)
	f.Want(session.Running, "")
	f.working(false)
	f.Want(session.Idle, "")
	f.Must(os.Remove(filepath.Join(f.Home, "open-sessions-state.json")))
	f.Want(session.Unknown, "")
	f.Never(session.Done)
}

func TestAClockSetBackHidesNoDone(t *testing.T) {
	f := newFixture(t)
	f.SetClockBack(func() {
		f.ask()
		f.finish()
	})
}
