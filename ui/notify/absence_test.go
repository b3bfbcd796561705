package notify

import (
	"context"
	"testing"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
)

func (r *rig) presence(context.Context) attention.Presence {
	r.asked.Add(1)
	if p := r.person.Load(); p != nil {
		return *p
	}
	return attention.Presence{}
}

func (r *rig) touch() { r.person.Store(&attention.Presence{LastInput: time.Now()}) }
func (r *rig) lock()  { r.person.Store(&attention.Presence{LastInput: time.Now(), Locked: true}) }

// comeBack checks what the person is told when only their input has changed.
func (r *rig) comeBack(calls string) {
	r.t.Helper()
	r.touch()
	time.Sleep(askWhileOwed + time.Second)
	r.expect(calls)
}

func TestWhatEndsBehindALockedScreenIsOneNotificationOnReturn(t *testing.T) {
	inRig(t, func(r *rig) {
		r.lock()
		r.ring("a-1", session.Done)
		r.after(time.Minute, "")
		r.ring("a-2", session.NeedsApproval)
		r.after(time.Minute, "1 a-2 needs approval: ")
		r.ring("a-3", session.Error)
		r.ring("a-4", session.Done)
		r.after(time.Hour, "")
		r.comeBack("2 While you were away: 1 agent failed, 2 finished: a-3 stopped with an error\na-1 is done\na-4 is done")
		r.ring("a-5", session.Done)
		r.after(time.Second, "3 a-5 is done: ")
	})
}

func TestWhatWasShownToNobodyGivesWayToTheSummary(t *testing.T) {
	inRig(t, func(r *rig) {
		r.ring("a-1", session.Done)
		r.touch()
		r.after(time.Minute, "1 a-1 is done: ")
		r.touch() // the last input, so the person may have seen that one
		r.ring("a-2", session.Done)
		r.after(9*time.Minute, "2 a-2 is done: ")
		r.after(2*time.Minute, "withdraw 2")
		r.ring("a-3", session.Done)
		r.after(time.Hour, "")
		r.comeBack("3 While you were away: 2 agents finished: a-2 is done\na-3 is done")
	})
}

func TestTheSummaryLeavesOutWhatHasMovedOn(t *testing.T) {
	inRig(t, func(r *rig) {
		r.lock()
		r.ring("a-1", session.Done)
		r.ring("a-2", session.Done)
		r.after(time.Hour, "")
		r.Alerts = r.Alerts[1:]
		r.after(time.Hour, "")
		r.comeBack("1 a-2 is done: ")
	})
}

func TestAPauseHoldsTheSummaryToo(t *testing.T) {
	inRig(t, func(r *rig) {
		r.lock()
		r.Prefs.PausedUntil = time.Now().Add(time.Hour)
		r.ring("a-1", session.Done)
		r.ring("a-2", session.Done)
		r.after(55*time.Minute, "")
		r.comeBack("")
		r.after(6*time.Minute, "1 While you were away: 2 agents finished: a-1 is done\na-2 is done")
	})
}

func TestTheDesktopIsNotAskedOnceAllIsSeen(t *testing.T) {
	for name, see := range map[string]func(*rig){"there was input": (*rig).touch, "it tells nothing": func(*rig) {}} {
		t.Run(name, func(t *testing.T) {
			inRig(t, func(r *rig) {
				r.ring("a-1", session.Done)
				r.after(time.Second, "1 a-1 is done: ")
				see(r)
				r.after(time.Hour, "")
				if asked := r.asked.Load(); asked != 2 {
					t.Errorf("asked %d times, want once before the news and once after", asked)
				}
			})
		})
	}
}
