package coordinator

import (
	"testing"
	"time"

	"agentdeck/core/session"
)

// task posts how the task 2, which the agent 1 has started, stands.
func (r *rig) task(state session.State, notice session.NoticeStage) {
	r.pass(time.Second)
	place := session.Place{Provider: "a", Task: "side", DelegatedBy: "a-1", Starter: key(1), Notice: notice}
	claim := session.Claim{Source: session.Report, States: session.SetOf(state), At: time.Now()}
	r.Post(session.Update{Key: key(2), Place: &place, Claims: []session.Claim{claim}})
	r.Flush()
}

func TestAStarterAndItsTaskAlertOnceBetweenThem(t *testing.T) {
	for name, c := range map[string]struct {
		end    session.State
		notice session.NoticeStage
		want   string
	}{
		"the notice is yet to be queued": {session.Done, session.NoticeDue, ""},
		"the starter cannot be told":     {session.Done, session.NoticeUnreachable, "a-2:done!"},
		"no notice is needed":            {session.Idle, session.NoticeSettled, "a-1:done!"},
		"a stopped task cannot alert":    {session.Idle, session.NoticeUnreachable, "a-1:done!"},
	} {
		t.Run(name, func(t *testing.T) {
			inRig(t, func(r *rig) {
				r.arrive(1)
				r.task(session.Running, session.NoticeDue)
				r.report(1, session.NeedsApproval)
				r.alerts("a-1:needs_approval!")
				r.report(1, session.Done)
				r.alerts("")
				r.task(c.end, c.notice)
				r.alerts(c.want)
			})
		})
	}
}

func TestAStarterDoesNotAlertWhileANoticeIsAboutToBeSent(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.report(1, session.Running)
		r.Post(session.Update{Key: key(1), Outbox: &session.Outbox{Queued: 1}})
		r.task(session.Done, session.NoticeSettled)
		r.report(1, session.Done)
		r.alerts("")
		r.Post(session.Update{Key: key(1), Outbox: &session.Outbox{Queued: 1, Waits: "a draft is there"}})
		r.Flush()
		r.alerts("a-1:done!")
	})
}

func TestAFanAlertsOnceAndThenItsAgentsAlertForThemselves(t *testing.T) {
	inRig(t, func(r *rig) {
		agents := []session.Key{key(1), key(2), key(3)}
		for _, agent := range agents {
			r.arrive(agent.PID)
			r.JoinFan(agent)
		}
		r.report(1, session.Done)
		r.report(2, session.Done)
		r.focus("a-2")
		r.report(3, session.Error)
		r.alerts("a-3:error!")
		r.FinishFan("login", agents, key(2))
		r.Flush()
		r.alerts("a-3:error a-2:done!")
		news := func() string {
			status := r.Status()
			return status.News(&status.Sessions[1], session.Done, time.Now())
		}
		if got := news(); got != "a-2 is done; all attempts of login have finished" {
			t.Errorf("the news is %q", got)
		}
		r.report(2, session.Running)
		r.report(2, session.Done)
		r.alerts("a-3:error a-2:done!")
		if got := news(); got != "a-2 is done" {
			t.Errorf("after a further turn, the news is %q", got)
		}
	})
}

func TestAFansAlertStillTellsOfAllAfterARestart(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.JoinFan(key(1))
		r.pass(time.Second)
		finished := time.Now()
		r.claim(1, session.Report, session.SetOf(session.Done), finished)
		r.FinishFan("login", []session.Key{key(1)}, key(1))
		r.restart()
		r.arrive(1)
		r.claim(1, session.Report, session.SetOf(session.Done), finished)
		r.alerts("a-1:done")
		if got := r.Status().Sessions[0].FinishedFan; got != "login" {
			t.Errorf("it tells of the fan %q", got)
		}
	})
}
