package claude

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider/watchtest"
)

func TestAFreshPromptIsIdleAndSetsNoTimer(t *testing.T) {
	f := newFixture(t)
	f.LookOnce()
	if f.Verdict().State != session.Idle || !f.Wait.Deadline.IsZero() || f.Facts.Tokens != nil {
		t.Errorf("got %+v, deadline %v, facts %+v", f.Verdict(), f.Wait.Deadline, f.Facts)
	}
}

func TestApprovalLastsUntilItIsGivenNotUntilTheToolEnds(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.waits("permission prompt")
	f.Want(session.NeedsApproval, "") // the call is not on disk yet
	asked := f.Verdict().At
	f.write(toolUse("a", "Bash"), toolUse("b", "Edit"))
	f.Want(session.NeedsApproval, "Bash")
	if !f.Verdict().At.Equal(asked) {
		t.Error("learning the tool made a second alert")
	}
	f.write(started("a", "Bash"))
	f.is("busy")
	f.Want(session.Running, "Bash")
	f.waits("permission prompt")
	f.Want(session.NeedsApproval, "Edit")
	if !f.Verdict().At.After(asked) {
		t.Error("the second request is no new alert")
	}
	f.write(result("a", ""), result("b", ""))
	f.is("busy")
	f.Want(session.Running, "")
	f.finish()
}

func TestACallMayStartBeforeItsPromptIsWritten(t *testing.T) {
	f := newFixture(t)
	f.is("busy")
	early := watchtest.Stamp(prompt, f.Tick())
	f.write(started("a", "Write"), early, toolUse("a", "Write"))
	f.Want(session.Running, "Write")
	if states := f.Posts[len(f.Posts)-1].Claims[1].States; states.Has(session.NeedsApproval) {
		t.Errorf("a started call claims %v", states)
	}
}

func TestQuestionsAndPlansBlock(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.write(toolUse("a", "AskUserQuestion"))
	f.waits("input needed")
	f.Want(session.NeedsInput, "AskUserQuestion")
	f.write(result("a", ""), toolUse("b", "ExitPlanMode"))
	f.waits("permission prompt")
	f.Want(session.NeedsApproval, "ExitPlanMode")
	f.waits("something new " + watchtest.Secret)
	f.Want(session.NeedsApproval, "ExitPlanMode")
}

func TestATurnThatIsCutShortIsIdleNeverDone(t *testing.T) {
	for name, records := range map[string][]string{
		"denied":                  {toolUse("a", "Bash"), result("a", ""), interruption},
		"Esc in a stream":         {reply("a", 1), interruption, turnEnd},
		"Esc before any output":   {},
		"subagent killed":         {reply("a", 1), turnPause},
		"closing records renamed": {`{"type":"answer","timestamp":"$T"}`},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.ask()
			f.finish()
			f.States = nil
			f.ask()
			f.write(records...)
			f.is("idle")
			f.Want(session.Idle, "")
			f.waits("dialog open")
			f.Want(session.Idle, "")
			f.Never(session.Done)
		})
	}
}

func TestAFailedTurnIsAnErrorButAFailedSideRequestIsNot(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.write(apiError)
	f.is("idle")
	f.Want(session.Error, "")
	f.Never(session.Done)
	f.ask()
	f.finish()
	f.write(apiError)
	f.Want(session.Done, "")
}

func TestDoneIsOneEventWhateverFollows(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.write(reply("a", 50))
	f.is("shell")
	f.Want(session.Done, "")
	done := f.Verdict().At
	if !f.Facts.Background || !f.Facts.TurnEnd.Equal(done) || !f.Facts.TurnStart.Before(done) {
		t.Errorf("got %+v", f.Facts)
	}
	for _, next := range []func(){
		func() { f.write(turnEnd) },
		func() { f.is("idle") },
		func() { f.waits("dialog open") },
		func() { f.is("idle") },
		func() { f.write(command, `{"type":"system","subtype":"informational","timestamp":"$T"}`) },
	} {
		next()
		if f.Want(session.Done, ""); !f.Verdict().At.Equal(done) {
			t.Fatalf("done moved from %v to %v", done, f.Verdict().At)
		}
	}
	posts := len(f.Posts)
	if f.Look(); len(f.Posts) != posts {
		t.Error("posted with no news")
	}
}

func TestAMenuOpenedDuringATurnLeavesItRunning(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.waits("dialog open")
	f.Want(session.Running, "")
}

func TestARestIsHeldUntilItHasSettled(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.write(reply("a", 50), turnEnd)
	f.is("idle") // between chained turns
	f.LookOnce()
	f.Pass(100 * time.Millisecond)
	f.ask()
	f.Never(session.Done)
	f.is("idle") // before the closing records
	f.LookOnce()
	f.write(reply("b", 50), turnEnd)
	f.Want(session.Done, "")
	f.Never(session.Idle)
}

func TestAPromptGoesFromDoneStraightToRunning(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.finish()
	f.set(fields{"promptedAt": f.Tick().UnixMilli()}) // written just before the status
	f.LookOnce()
	f.Pass(2 * time.Second) // on a loaded machine
	f.LookOnce()
	f.ask()
	f.Never(session.Idle)
}

func TestAPromptThatIsLoggedBeforeTheStatusIsBusyIsNeverIdle(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.finish()
	f.write(prompt)
	f.LookOnce()
	f.Pass(time.Second) // on a loaded machine
	f.LookOnce()
	f.is("busy")
	f.Want(session.Running, "")
	f.Never(session.Idle)
}

func TestAnExitChangesNoStateOnItsWay(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, toolUse("a", "Bash"))
	f.waits("permission prompt")
	f.Want(session.NeedsApproval, "Bash")
	f.Must(os.Remove(filepath.Join(f.Home, f.own.file())))
	f.LookOnce()
	f.Never(session.Running)
}

func TestSubagentsHoldTheTurnAndLendItTheirTools(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.write(toolUse("a", "Agent"), result("a", ""), reply("b", 50), turnPause)
	f.subagent("1", toolUse("c", "Bash"))
	f.waits("permission prompt")
	f.Want(session.NeedsApproval, "Bash")
	asked := f.Verdict().At
	f.subagent("2", toolUse("d", "Read"), result("d", ""), reply("e", 50))
	if f.Want(session.NeedsApproval, "Bash"); !f.Verdict().At.Equal(asked) {
		t.Error("another agent's work made a second alert")
	}
	f.is("busy")
	f.write(notification, reply("f", 50), turnPause)
	f.Want(session.Running, "Bash")
	f.Never(session.Done)
	f.write(notification)
	f.finish()
	f.ask() // the first subagent never closed its call
}

func TestCompactionIsRunningAndNoNews(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.write(compacted, command)
	f.Pass(5 * time.Minute)
	f.Want(session.Running, "")
	f.Never(session.Done)
	f.finish()
	done := f.Verdict().At
	for _, records := range [][]string{{compacted, command}, nil, {shellInput, shellOutput}} { // the second is cancelled
		f.is("busy")
		f.Want(session.Running, "")
		f.write(records...)
		f.is("idle")
		if f.Want(session.Done, ""); !f.Verdict().At.Equal(done) {
			t.Errorf("done moved from %v to %v", done, f.Verdict().At)
		}
	}
	f.Never(session.Idle)
}

func TestANoticeThatGetsNoReplyLeavesDone(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.finish()
	f.States = nil
	f.write(notification)
	f.Want(session.Done, "")
	f.Never(session.Running)
}

func TestAWorkflowHoldsTheTurnAndItsAgentsCount(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.Must(os.Remove(filepath.Join(f.Home, f.own.file())))
	f.write(reply("a", 50), `{"type":"system","subtype":"turn_duration","pendingWorkflowCount":1,"timestamp":"$T"}`)
	f.writeTo("first/subagents/workflows/wf_1/agent-1", reply("b", 7), toolUse("c", "Bash"))
	f.writeTo("first/subagents/workflows/wf_1/journal", `{"type":"launched"}`)
	if f.Want(session.Running, "Bash"); f.Facts.Tokens.Output != 107 || f.Facts.Skipped != 0 {
		t.Errorf("got %+v with %+v", f.Facts, f.Facts.Tokens)
	}
}

func TestACommandMovedToTheBackgroundHoldsDoneForAWhile(t *testing.T) {
	for _, ends := range []bool{true, false} {
		f := newFixture(t)
		f.ask()
		f.write(toolUse("a", "Bash"), result("a", `"backgroundTaskId":"ZEBRA","backgroundedByUser":true`), reply("b", 50), turnEnd)
		f.is("shell")
		f.Pass(time.Minute)
		if f.LookOnce(); f.Verdict().State != session.Running {
			t.Fatalf("got %+v", f.Verdict())
		}
		if ends {
			f.write(notification, reply("c", 50), turnEnd)
		}
		start := f.Now
		if f.Want(session.Done, ""); ends != (f.Now.Sub(start) < time.Minute) {
			t.Errorf("done came after %v", f.Now.Sub(start))
		}
	}
}

func TestAForkCountsOnlyItsOwn(t *testing.T) {
	marked := func(record, fields string) string { return "{" + fields + "," + record[1:] }
	edit := result("a", `"type":"create","filePath":"a","content":"x","structuredPatch":[]`)
	const forked = `{"type":"user","message":{"content":"<task-notification>\n<fork-source>"},"timestamp":"$T","origin":{"kind":"task-notification"}}`
	job := func(record string) string { return marked(record, `"sessionKind":"bg"`) }
	inJob := job(marked(reply("old", 70), `"sessionId":"first","requestSessionId":"other"`))
	for name, c := range map[string]struct {
		copied []string
		output int64
	}{
		"/branch":          {[]string{marked(reply("old", 70), `"forkedFrom":{}`), edit}, 50},
		"--fork-session":   {[]string{marked(reply("old", 70), `"sessionId":"first","requestSessionId":"other"`), edit}, 50},
		"/fork":            {[]string{inJob, job(edit), forked}, 50},
		"/fork, told late": {[]string{inJob, job(edit), job(reply("own", 1)), forked}, 51},
		"only moved":       {[]string{inJob, job(turnEnd), job(reply("own", 1))}, 121},
	} {
		f := newFixture(t)
		f.write(c.copied...)
		f.ask()
		if f.finish(); f.Facts.Tokens.Output != c.output || f.Facts.Changes != nil {
			t.Errorf("%s: got %+v and %+v", name, f.Facts.Tokens, f.Facts.Changes)
		}
	}
}

func TestAWorktreesRecordsAreKnown(t *testing.T) {
	f := newFixture(t)
	f.write(`{"type":"worktree-state"}`, `{"type":"relocated","relocatedCwd":"/elsewhere"}`)
	if f.Look(); f.Facts.Skipped != 0 {
		t.Errorf("skipped %d", f.Facts.Skipped)
	}
}

func TestClearAndResumeAreFollowedAndReplayNothing(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.finish()
	f.States = nil
	f.set(fields{"sessionId": "second", "sessionSince": f.Tick().UnixMilli(), "promptedAt": nil})
	if f.Want(session.Idle, ""); f.Facts.Tokens != nil || f.Facts.Conversation != "second" {
		t.Errorf("after /clear: %+v", f.Facts)
	}
	f.set(fields{"sessionId": "first", "sessionSince": f.Tick().UnixMilli()})
	if f.Want(session.Idle, ""); f.Facts.Tokens == nil || !f.Facts.TurnStart.IsZero() {
		t.Errorf("after /resume: %+v", f.Facts)
	}
	f.Never(session.Done)
}

func TestAProcessThatResumesAnOldTurnIsIdle(t *testing.T) {
	for _, last := range []string{turnEnd, apiError, toolUse("a", "AskUserQuestion")} {
		f := newFixture(t)
		f.write(prompt, last)
		f.set(fields{"startedAt": f.Tick().UnixMilli(), "status": ""})
		f.Want(session.Unknown, "")
		f.is("idle")
		f.Want(session.Idle, "")
	}
}

func TestAHalfWrittenStatusFileChangesNothing(t *testing.T) {
	f := newFixture(t)
	f.ask()
	posts := len(f.Posts)
	f.Write(f.own.file(), `{"pid":`)
	if f.LookOnce(); len(f.Posts) != posts {
		t.Errorf("posted %+v", f.Posts[posts:])
	}
	if f.Look(); f.Verdict().Source != session.Transcript {
		t.Errorf("a file that stays unreadable still counts: %+v", f.Verdict())
	}
}

func TestWithoutTheStatusFileTheTranscriptDecides(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.Must(os.Remove(filepath.Join(f.Home, f.own.file())))
	f.write(toolUse("a", "AskUserQuestion"))
	f.Want(session.NeedsInput, "AskUserQuestion")
	f.write(result("a", ""), reply("b", 50), turnPause)
	f.Want(session.Running, "")
	f.Pass(time.Minute)
	f.Want(session.Unknown, "")
	f.Never(session.Done)
	f.write(notification, reply("c", 50), turnEnd)
	f.Want(session.Done, "")
	f.write(costState) // /clear, to a conversation that nothing names
	f.Want(session.Unknown, "")
}

func TestAnOldDoneDoesNotStandForATurnThatLeftNoRecord(t *testing.T) {
	f := newFixture(t)
	f.ask()
	f.finish()
	f.set(fields{"status": "idle", "promptedAt": f.Tick().UnixMilli()})
	f.Want(session.Idle, "")
	f.is("some new status")
	f.Want(session.Unknown, "")
}

func TestAReusedPidInheritsNothing(t *testing.T) {
	f := newFixture(t)
	f.set(fields{"status": "busy", "procStart": "1", "startedAt": 1})
	f.Want(session.Unknown, "")
}

func TestAParkedSessionFollowsItsJob(t *testing.T) {
	f := newFixture(t)
	f.set(fields{"name": "shop", "nameSource": "user"})
	f.ask()
	f.finish()
	p, kill := f.spawn()
	job := f.statusOf(p)
	f.write(costState)
	f.save(job, fields{"kind": "bg", "jobId": "j", "sessionId": "job", "name": watchtest.Secret, "nameSource": nil, "status": "idle", "startedAt": f.Tick().UnixMilli()})
	f.set(fields{"parkedJobId": "j"})
	if f.Want(session.Idle, ""); f.Facts.Title != "shop" || f.Facts.Tokens == nil {
		t.Errorf("parking lost facts: %+v", f.Facts)
	}
	f.writeTo("job", prompt, toolUse("a", "Bash"))
	f.save(job, fields{"status": "waiting", "waitingFor": "permission prompt"})
	f.Want(session.NeedsApproval, "Bash")
	kill()
	f.Want(session.Unknown, "")
}

func TestAClockSetBackHidesNoDone(t *testing.T) {
	f := newFixture(t)
	f.SetClockBack(func() {
		f.ask()
		f.finish()
	})
}

func TestAnOlderVersionsQuestionAndReplyAreKnown(t *testing.T) {
	f := newFixture(t)
	f.Look()
	if usual := filepath.Join(f.Home, "projects", "-src", "first.jsonl"); !slices.Contains(f.Wait.Paths, usual) {
		t.Errorf("it watches %q, and would miss a first turn that the status file never showed", f.Wait.Paths)
	}
	f.write(prompt)
	f.waits("permission prompt")
	f.LookOnce()
	f.write(toolUse("a", "AskUserQuestion"))
	f.Want(session.NeedsInput, "AskUserQuestion")
	f.Never(session.NeedsApproval)
	f.write(result("a", ""), assistant("b", "", `{"type":"text"}`, 1))
	f.is("idle")
	f.Want(session.Done, "")
}

// If it were running as soon as the result is written, the status file would bring the dialog back, as a second alert.
func TestAnOlderVersionsQuickAnswerEndsTheDialogOnlyOnce(t *testing.T) {
	f := newFixture(t)
	f.write(prompt, toolUse("a", "Bash"))
	f.waits("permission prompt")
	f.LookOnce()
	f.write(result("a", ""))
	f.LookOnce()
	if state := f.Verdict().State; state != session.NeedsApproval {
		t.Errorf("it is %s before the status file says so", state)
	}
	f.is("busy")
	f.Want(session.Running, "")
}

func TestAnOlderVersionsBranchDoesNotInheritTheDone(t *testing.T) {
	f := newFixture(t)
	copied := func(record string) string { return `{"forkedFrom":{},` + record[1:] }
	f.write(copied(prompt), copied(reply("old", 70)), copied(turnEnd))
	f.is("idle")
	f.Want(session.Idle, "")
	f.ask()
	f.finish()
	f.Want(session.Done, "")
}

func TestAPromptThatIsWrittenAfterItsReplyDoesNotReopenTheTurn(t *testing.T) {
	f := newFixture(t)
	f.is("busy")
	early := watchtest.Stamp(prompt, f.Tick())
	f.write(reply("a", 50), turnEnd, early)
	f.is("idle")
	f.Want(session.Done, "")
}
