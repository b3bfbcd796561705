package coordinator

import (
	"strings"
	"testing"
	"time"

	"agentdeck/core/session"
)

// stopAtLimit lists sessions, and has one limit stop them.
func (r *rig) stopAtLimit(pids ...int) {
	for _, pid := range pids {
		r.arrive(pid)
		r.report(pid, session.Running)
		failed := session.Claim{Source: session.Report, States: session.SetOf(session.Error), Failure: session.ReasonLimit, At: r.now()}
		r.Post(session.Update{Key: key(pid), Claims: []session.Claim{failed}})
		r.pass(time.Second)
	}
}

func (r *rig) alertsOf(want string) {
	r.t.Helper()
	var ids []string
	for _, a := range r.Status().Alerts {
		ids = append(ids, a.Session)
	}
	if got := strings.Join(ids, " "); got != want {
		r.t.Errorf("the alerts are of %q, want %q", got, want)
	}
}

func TestSessionsAtOneLimitShareAnAlert(t *testing.T) {
	inRig(t, func(r *rig) {
		r.stopAtLimit(1, 2, 3)
		r.arrive(4)
		r.report(4, session.Running)
		r.report(4, session.Error)
		r.alertsOf("a-1 a-4")
		r.focus("a-1")
		r.alertsOf("a-2 a-4")
		r.do(r.Ignore, "a-2")
		r.alertsOf("a-4")
	})
}

func TestASnoozeHidesTheSharedAlertAndBringsItBack(t *testing.T) {
	inRig(t, func(r *rig) {
		r.stopAtLimit(1, 2)
		r.do(func(id string) (session.Result, error) { return r.Snooze(id, time.Minute) }, "a-1")
		r.alertsOf("")
		r.pass(time.Minute)
		r.alertsOf("a-1")
	})
}

func TestAMutedSessionDoesNotSilenceTheOthersAtItsLimit(t *testing.T) {
	inRig(t, func(r *rig) {
		r.stopAtLimit(1)
		r.do(r.Mute, "a-1")
		r.stopAtLimit(2, 3)
		r.alertsOf("a-1 a-2")
	})
}
