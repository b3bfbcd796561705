package codex

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
)

func TestATurnEndsAsItsClosingRecordSays(t *testing.T) {
	bothModes(t, func(f *fixture) {
		f.Want(session.Idle, "")
		for _, end := range []struct {
			record string
			status status
			want   session.State
		}{{complete, resting, session.Done}, {failure, failed, session.Error}, {aborted, resting, session.Idle}} {
			f.begin()
			f.Want(session.Running, "")
			f.write(toolCall("c", "exec_command"))
			f.Want(session.Running, "exec_command")
			f.write(end.record)
			f.tell(end.status)
			f.Want(end.want, "")
			if !f.Facts.TurnEnd.After(f.Facts.TurnStart) {
				f.Errorf("the turn is %v to %v", f.Facts.TurnStart, f.Facts.TurnEnd)
			}
		}
	})
}

func TestTheDaemonAndTheRolloutMayEachBeFirst(t *testing.T) {
	f := newFixture(t)
	f.begin()
	f.finish()
	f.Want(session.Done, "")
	f.write(started(uuid(f.Tick())), prompt)
	f.Want(session.Running, "")
	f.tell(failed)
	f.LookOnce()
	f.write(failure)
	f.Want(session.Error, "")
	f.Never(session.Idle)
}

func TestALostClosingRecordIsNeverDone(t *testing.T) {
	f := newFixture(t)
	f.begin()
	f.write(event(`"type":"renamed_task_complete"`))
	f.tell(resting)
	f.Want(session.Idle, "")
}

func TestAnUnreadableRolloutLeavesTheDaemonsWord(t *testing.T) {
	f := newFixture(t)
	f.write(`{"at":"$T","kind":"new format"}`)
	for s, want := range map[status]session.State{
		active: session.Running, approving: session.NeedsApproval, asking: session.NeedsInput,
		failed: session.Error, resting: session.Idle, unreported: session.Unknown,
	} {
		f.tell(s)
		f.Want(want, "")
	}
}

func TestAnAlertKeepsItsTimeWhenTheDaemonIsNoLongerHeard(t *testing.T) {
	for record, s := range map[string]status{complete: resting, failure: failed} {
		f := newFixture(t)
		f.begin()
		f.write(record)
		f.tell(s)
		f.Look()
		before := f.Verdict()
		f.tell(unreported)
		f.Want(before.State, "")
		if at := f.Verdict().At; !at.Equal(before.At) {
			t.Errorf("%v moved from %v to %v", before.State, before.At, at)
		}
	}
}

func TestAnApprovalThatIsFoundDatesFromItsCall(t *testing.T) {
	f := newFixture(t)
	f.begin()
	f.write(toolCall("c", "apply_patch"))
	called := f.Now
	f.threads[f.id] = thread{id: f.id, owner: f.w.agent.Key, status: approving}
	f.Want(session.NeedsApproval, "apply_patch")
	if at := f.Verdict().At; !at.Equal(called) {
		t.Errorf("got %v, want %v", at, called)
	}
}

func TestAnOpenCallWaitsOnlyIfADialogShows(t *testing.T) {
	bothModes(t, func(f *fixture) {
		f.begin()
		f.write(toolCall("c", "exec_command"))
		f.Want(session.Running, "exec_command") // also while an automatic reviewer decides
		if v := f.Verdict(dialog(session.Blocked, f.Tick())); v.State != session.NeedsApproval {
			f.Errorf("with a dialog: %v", v.State)
		}
	})
}

func TestADialogThatLingersAfterItsToolHasRunDoesNotBlock(t *testing.T) {
	f := newEmbedded(t)
	f.hold(uuid(f.Tick()))
	f.begin()
	f.write(toolCall("c", "apply_patch"))
	lingering := dialog(session.Blocked, f.Tick())
	f.Pass(time.Minute)
	f.write(output("c", ""))
	if f.Look(); f.Verdict(lingering).State != session.Running {
		t.Errorf("got %+v", f.Verdict(lingering))
	}
}

const actionTitle = "[ ! ] Action Required | shop"

func TestWithoutTheDaemonTheTitleTellsWhichCallWaits(t *testing.T) {
	f := newFixture(t)
	f.begin()
	f.tell(unreported)
	f.write(toolCall("c", "apply_patch"))
	f.Title = actionTitle
	f.Want(session.NeedsApproval, "apply_patch")
	f.write(output("c", ""), toolCall("d", "exec_command"))
	f.Want(session.Running, "exec_command")
}

func TestTheTitleOfAQuestionThatDoesNotBlockIsNoApproval(t *testing.T) {
	bothModes(t, func(f *fixture) {
		f.begin()
		for _, records := range [][]string{{toolCall("q", asyncQuestionTool)}, {question, output("q", ""), toolCall("c", "exec_command")}} {
			f.write(records...)
			f.Title, f.w.actionSince = actionTitle, time.Time{}
			f.Look()
			title := f.w.rules.ReadTitle(actionTitle)
			if title.At = f.Tick(); f.Verdict(title).State != session.Running {
				f.Errorf("got %v", f.Verdict(title).State)
			}
		}
	})
}

func TestABlockingQuestionNeedsInput(t *testing.T) {
	bothModes(t, func(f *fixture) {
		f.begin()
		f.write(toolCall("q", questionTool))
		f.tell(asking)
		f.Want(session.NeedsInput, questionTool)
		f.write(output("q", "ZEBRA"))
		f.tell(active)
		f.Want(session.Running, "")
	})
}

func TestAQuestionThatDoesNotBlockNeedsInputOnceItsTurnEnds(t *testing.T) {
	bothModes(t, func(f *fixture) {
		f.begin()
		f.write(question)
		f.Want(session.Running, "")
		f.finish()
		f.Want(session.NeedsInput, "")
		f.Never(session.Done)

		f.begin()
		f.write(question, prompt) // answered within the turn
		f.finish()
		f.Want(session.Done, "")
	})
}

func TestAPlanWaitsForAsLongAsItsDialogShows(t *testing.T) {
	bothModes(t, func(f *fixture) {
		f.begin()
		f.write(item(`"type":"Plan","text":"ZEBRA"`))
		f.finish()
		f.Want(session.Done, "") // there is no screen to look at
		f.Title = "shop"
		f.Want(session.Idle, "")
		if v := f.Verdict(dialog(session.SetOf(session.NeedsApproval), f.Tick())); v.State != session.NeedsApproval {
			f.Errorf("with the dialog: %v", v.State)
		}
	})
}

func TestCompactionKeepsTheTurnRunning(t *testing.T) {
	bothModes(t, func(f *fixture) {
		f.begin()
		f.write(record("compacted", `"message":"ZEBRA"`), item(`"type":"ContextCompaction"`), tokenCount)
		f.Want(session.Running, "")
	})
}

func TestATurnIsDoneOnlyAfterItsLastSubagent(t *testing.T) {
	bothModes(t, func(f *fixture) {
		f.begin()
		children := []string{f.spawn(), f.spawn(), f.spawn()}
		f.finish()
		for _, child := range children {
			f.Want(session.Running, "")
			f.Never(session.Done)
			f.in(child, f.finish)
		}
		f.Want(session.Done, "")
		if f.WantInput(4000); f.Facts.Changes != nil || f.Now.Sub(f.Verdict().At) > turn.Settle {
			f.Errorf("changes %+v, and done since %v at %v", f.Facts.Changes, f.Verdict().At, f.Now)
		}
	})
}

func TestASubagentsApprovalIsItsParents(t *testing.T) {
	f := newFixture(t)
	f.begin()
	f.in(f.spawn(), func() {
		f.write(toolCall("c", "exec_command"))
		f.tell(approving)
	})
	f.write(toolCall("other", "view_image"), output("other", ""))
	f.Want(session.NeedsApproval, "exec_command")
	f.finish()
	f.Want(session.NeedsApproval, "exec_command")
}

func TestAnUnloadedSubagentHoldsNothingButStillCounts(t *testing.T) {
	f := newFixture(t)
	f.begin()
	child := f.spawn()
	f.in(child, func() { f.write(usageOf("r")) })
	f.finish()
	delete(f.threads, child)
	f.Want(session.Done, "")
	f.WantInput(2000)
}

func TestANewThreadReplacesOneThatIsDone(t *testing.T) {
	f := newFixture(t)
	f.begin()
	f.finish()
	f.Want(session.Done, "")
	id := f.open()
	if f.Want(session.Idle, ""); f.Facts.Tokens != nil || f.Facts.Conversation != id {
		t.Errorf("the new thread has %+v", f.Facts)
	}
}

func TestAHiddenThreadShowsWhileItIsMoreUrgent(t *testing.T) {
	f := newFixture(t)
	hidden := f.id
	f.begin()
	f.open()
	f.Want(session.Running, "")
	f.in(hidden, func() { f.tell(approving) })
	f.Want(session.NeedsApproval, "")
	f.in(hidden, f.finish)
	f.Want(session.Done, "")
	f.begin()
	f.write(aborted)
	f.tell(resting)
	f.Want(session.Idle, "")
}

func TestAnotherTerminalsThreadIsNotShown(t *testing.T) {
	f := newEmbedded(t)
	f.open()
	f.threads[f.id] = thread{id: f.id, owner: session.Key{PID: 1}}
	f.begin()
	f.finish()
	if f.Want(session.Unknown, ""); f.Facts.Tokens != nil {
		t.Errorf("got %+v", f.Facts.Tokens)
	}
}

func TestAResumedThreadIsIdleWhateverItsLastTurn(t *testing.T) {
	for _, last := range []string{complete, failure, question + "\n" + complete, toolCall("killed", questionTool)} {
		bothModes(t, func(f *fixture) {
			f.begin()
			f.write(usageOf("r"), last)
			f.tell(resting)
			// The lock is made anew when a thread is resumed, perhaps long after the terminal started.
			lock := filepath.Join("thread-writer-locks", f.id+".lock")
			f.Write(lock, "")
			f.Must(os.Chtimes(filepath.Join(f.Home, lock), f.Tick(), f.Now))
			f.Want(session.Idle, "")
			f.WantInput(1000)
		})
	}
}

func TestATurnWhoseDaemonDiedIsUnknownThoughTheTitleSpins(t *testing.T) {
	f := newFixture(t)
	f.begin()
	f.tell(lost)
	f.Look()
	if v := f.Verdict(New().Rules().ReadTitle("⠧ shop")); v.State != session.Unknown {
		t.Errorf("got %v", v.State)
	}
}

func TestAnEmbeddedTerminalFollowsItsLock(t *testing.T) {
	f := newEmbedded(t)
	release := f.hold(uuid(f.Tick()))
	f.begin()
	f.finish()
	f.Want(session.Done, "")
	release()
	f.hold(uuid(f.Tick()))
	f.Want(session.Idle, "")
}

func TestAtRestNothingIsPostedAndNoTimerRuns(t *testing.T) {
	bothModes(t, func(f *fixture) {
		f.begin()
		f.finish()
		f.Look()
		if posts := len(f.Posts); f.LookOnce() || len(f.Posts) != posts {
			f.Error("it is not asleep")
		}
	})
}

func TestAClockSetBackHidesNoDone(t *testing.T) {
	f := newFixture(t)
	f.SetClockBack(func() {
		f.begin()
		f.Look()
		f.finish()
	})
}

// A terminal reads the others' rollouts as it starts, and for the list of /resume.
func TestARolloutThatIsOnlyReadIsNotTheReadersOwn(t *testing.T) {
	if !procTellsFiles() {
		t.Skip("the system does not tell which files are open")
	}
	f := newEmbedded(t)
	name := rolloutName(uuid(f.Tick()))
	f.Write(name, "")
	for flag, want := range map[int]int{os.O_RDONLY: 0, os.O_WRONLY | os.O_APPEND: 1, os.O_RDWR: 1} {
		rollout, err := os.OpenFile(filepath.Join(f.Home, name), flag, 0)
		f.Must(err)
		if got := home(f.Home).held(os.Getpid()); len(got) != want {
			t.Errorf("opened with %#x, it holds %v", flag, got)
		}
		f.Must(rollout.Close())
	}
}
