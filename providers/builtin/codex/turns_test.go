package codex

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
)

func TestAFollowUpGivesNoDoneBeforeIt(t *testing.T) {
	bothModes(t, func(f *fixture) {
		f.begin()
		f.finish()
		f.LookOnce()
		f.Pass(100 * time.Millisecond)
		f.begin()
		f.Want(session.Running, "")
		f.Never(session.Done)
	})
}

func TestAGoalIsRunningUntilItEnds(t *testing.T) {
	bothModes(t, func(f *fixture) {
		pursue := func() {
			f.write(event(`"type":"task_started","turn_attribution":{"turn_trigger":"goal"},"turn_id":"` + uuid(f.Tick()) + `"`))
			f.tell(active)
		}
		pursue()
		f.finish()
		f.Pass(goalTurnWait - time.Second)
		f.LookOnce()
		pursue()
		f.write(script("c", `text(await tools.goals__update_goal({"status":"complete"}))`), output("c", ""))
		f.Never(session.Done)
		f.finish()
		f.Pass(time.Second)
		if f.LookOnce(); f.Verdict().State != session.Done {
			f.Errorf("got %+v", f.Verdict())
		}
	})
}

func TestAShellCommandOrCompactionIsRunningAndNoNews(t *testing.T) {
	bothModes(t, func(f *fixture) {
		for end, want := range map[string]session.State{complete: session.Done, aborted: session.Idle} {
			f.begin()
			f.write(end)
			f.tell(resting)
			f.Want(want, "")
			before := f.Verdict()
			for asideEnd, status := range map[string]status{event(`"type":"task_complete"`): resting, aborted: resting, failure: failed} {
				f.write(started(uuid(f.Tick())))
				f.tell(active)
				f.Want(session.Running, "")
				f.write(asideEnd)
				f.tell(status)
				if f.Want(want, ""); !f.Verdict().At.Equal(before.At) {
					f.Errorf("%+v became %+v", before, f.Verdict())
				}
			}
		}
	})
}

func TestAReviewsTokensCount(t *testing.T) {
	f := newFixture(t)
	f.write(meta(f.id, ""))
	parent, review := f.id, uuid(f.Tick())
	f.in(review, func() {
		f.write(meta(review, `,"parent_thread_id":"`+parent+`"`), started("t"), prompt, usageOf("r"), complete)
	})
	f.write(started("t"), event(`"type":"item_completed","thread_id":"`+review+`","item":{"type":"UserMessage"}`), complete)
	f.WantInput(1000)
}

func TestAnOlderVersionsReviewStillCountsOnceItsThreadIsClosed(t *testing.T) {
	f := newEmbedded(t)
	parent, review := uuid(f.Tick()), uuid(f.Tick())
	f.hold(parent)
	f.write(meta(parent, ""), started("t"), event(`"type":"entered_review_mode"`))
	release := f.hold(review)
	f.write(meta(review, `,"parent_thread_id":"`+parent+`"`), started("t"), prompt)
	f.Want(session.Running, "")
	f.write(runningTotal(1000, 1000), complete)
	release()
	f.in(parent, func() { f.write(complete) })
	f.WantInput(1000)
}

func TestARewindKeepsWhatWasSpentAndLaterTurnsAreSeen(t *testing.T) {
	f := newFixture(t)
	f.write(meta(f.id, ""))
	f.begin()
	f.finish()
	f.Want(session.Done, "")
	rewound := strings.TrimSuffix(rolloutName(f.id), ".jsonl") + "_" + uuid(f.Tick()) + ".jsonl"
	f.Append(rewound, meta(f.id, `,"history_base":{}`))
	f.tell(resting)
	f.Want(session.Idle, "")
	f.Append(rewound, started("next"), prompt, usageOf("next"), complete)
	f.Want(session.Done, "")
	f.WantInput(2000)
	f.w.logs = nil // as when AgentDeck starts again
	f.WantInput(2000)
}

func TestARewindPastAFailureIsNoNewError(t *testing.T) {
	f := newFixture(t)
	f.write(meta(f.id, ""))
	f.begin()
	f.write(failure)
	f.tell(failed)
	f.Want(session.Error, "")
	rewound := strings.TrimSuffix(rolloutName(f.id), ".jsonl") + "_" + uuid(f.Tick()) + ".jsonl"
	f.Append(rewound, meta(f.id, `,"history_base":{}`))
	f.tell(failed) // the daemon keeps that status until the next turn
	f.Want(session.Idle, "")
}

func TestAThreadThatWasLeftDoesNotShowWhileARewindReloadsTheNext(t *testing.T) {
	f := newFixture(t)
	f.begin()
	f.finish()
	f.Want(session.Done, "")
	rewound := f.open()
	f.begin()
	f.write(aborted)
	f.tell(resting)
	f.Want(session.Idle, "")

	loaded := f.threads[rewound]
	delete(f.threads, rewound)
	f.LookOnce()
	if f.Facts.Conversation != rewound {
		t.Errorf("it shows %s", f.Facts.Conversation)
	}
	f.threads[rewound] = loaded
	f.Want(session.Idle, "")

	delete(f.threads, rewound) // for good, since the person has gone back to the first
	f.Want(session.Done, "")
}

func TestASideChatGivesNoDoneWhileItsThreadWorks(t *testing.T) {
	f := newFixture(t)
	host := f.id
	f.begin()
	side := f.open()
	f.write(meta(side, fmt.Sprintf(`,"forked_from_id":%q,"thread_source":"tui_side_chat"`, host)))
	f.begin()
	f.finish()
	f.Want(session.Running, "")
	f.Never(session.Done)
	delete(f.threads, side)
	f.in(host, f.finish)
	f.Want(session.Done, "")
	if f.WantInput(2000); f.Facts.Conversation != host {
		t.Errorf("it shows %s", f.Facts.Conversation)
	}
}

func runningTotal(total, last int) string {
	return event(fmt.Sprintf(`"type":"token_count","info":{"total_token_usage":{"input_tokens":%d},"last_token_usage":{"input_tokens":%d}}`, total, last))
}

var (
	oldPrompt = event(`"type":"user_message","message":"ZEBRA"`)
	oldAnswer = event(`"type":"agent_message","message":"ZEBRA"`)
)

func TestAnOlderVersionsNumbersComeFromItsRunningTotals(t *testing.T) {
	f := newFixture(t)
	patched := func(success bool) string {
		return event(fmt.Sprintf(`"type":"patch_apply_end","success":%t,"changes":{"/src/%[1]t":{"type":"add","content":"x\ny\n"}}`, success))
	}
	f.write(started("1"), oldPrompt, runningTotal(1000, 1000), runningTotal(1000, 1000), patched(true), patched(false), runningTotal(2500, 1500))
	if f.WantInput(2500); f.Facts.Changes.Files != 1 || *f.Facts.Changes.Added != 2 {
		t.Errorf("got %+v", f.Facts.Changes)
	}
	f.write(runningTotal(300, 300)) // it has started again
	f.WantInput(2800)
	f.write(usageOf("r"), runningTotal(1300, 1000)) // a newer version has resumed it
	f.WantInput(3800)

	f.write(meta(f.open(), `,"forked_from_id":"parent"`), started("2"), oldPrompt, oldAnswer, runningTotal(9000, 700))
	f.WantInput(700)
}

func TestAnOlderVersionsTurnThatEndsWithNoAnswerHasFailed(t *testing.T) {
	f := newFixture(t)
	f.write(started("1"), oldPrompt, oldAnswer, toolCall("c", "shell"), output("c", ""), complete)
	f.Want(session.Error, "")
	f.write(started("2"), oldPrompt, oldAnswer, complete)
	f.Want(session.Done, "")
	f.write(started("3"), event(`"type":"task_complete"`)) // a shell command
	f.Want(session.Done, "")
}

func TestAForkLeavesOutTheCopiedTurnsOfAnOlderVersionsGoal(t *testing.T) {
	f := newFixture(t)
	goalTurn := func(id string, at time.Time) { // its id is random
		f.write(event(fmt.Sprintf(`"type":"task_started","turn_id":%q,"started_at":%d`, id, at.Unix())),
			record("turn_context", `"turn_id":"`+id+`"`), oldAnswer)
	}
	before := f.Now
	f.Pass(time.Minute)
	f.write(meta(f.open(), `,"forked_from_id":"parent"`))
	goalTurn("3a2b3661-de29-4540-a069-4f020b7dfc78", before)
	f.write(runningTotal(1000, 1000), complete)
	f.Want(session.Idle, "")
	goalTurn("8670ffa6-2364-4c31-a1be-916e7e575974", f.Now)
	f.write(runningTotal(1700, 700), complete)
	f.Want(session.Done, "")
	f.WantInput(700)
}
