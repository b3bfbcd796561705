package coordinator

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"agentdeck/core/attention"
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

// tell returns the sessions that the ledger owes a notice of, and settles them.
func (r *rig) tell(ledger *attention.Ledger) string {
	status := r.Status()
	var ids []string
	for _, n := range ledger.Owed(attention.Notices(&status.Snapshot)) {
		ids = append(ids, n.Session)
		ledger.Settle(n)
	}
	return strings.Join(ids, " ")
}

func emptyLedger() *attention.Ledger {
	return attention.NewLedger(nil, func(map[string]attention.Entry) {})
}

func TestAStopThatWasFoundInSilenceDoesNotSilenceALaterOne(t *testing.T) {
	inRig(t, func(r *rig) {
		ledger := emptyLedger()
		r.arrive(1)
		r.report(1, session.Running)
		r.pass(time.Minute)
		missed := session.Claim{Source: session.Report, States: session.SetOf(session.Error), Failure: session.ReasonLimit, At: r.now().Add(-10 * time.Second)}
		r.restart()
		r.arrive(1)
		r.Post(session.Update{Key: key(1), Claims: []session.Claim{missed}})
		r.pass(time.Minute)
		r.alertsOf("a-1")
		if told := r.tell(ledger); told != "" {
			t.Fatalf("told of %q at the start", told)
		}
		r.stopAtLimit(2)
		if told := r.tell(ledger); told != "a-2" {
			t.Errorf("told of %q, want a-2", told)
		}
		r.alertsOf("a-2")
	})
}

func TestAFarStopIsToldOnceWhicheverSessionHasTheAlert(t *testing.T) {
	inRig(t, func(r *rig) {
		ledger := emptyLedger()
		r.AddHost("build")
		r.merge(far(session.Running))
		stopped := far(session.Error)
		stopped.Sessions[0].Reason = session.ReasonLimit
		second := stopped.Sessions[0]
		second.ID = "a-2"
		stopped.Sessions = append(stopped.Sessions, second)
		r.merge(stopped)
		if told := r.tell(ledger); told != "a-1@build" {
			t.Fatalf("told of %q", told)
		}

		r.pass(5 * time.Minute)
		stopped.Sessions = stopped.Sessions[1:]
		stopped.Alerts[0].Session = second.ID
		r.merge(stopped)
		r.alertsOf("a-2@build")
		if told := r.tell(ledger); told != "" {
			t.Errorf("told of %q again", told)
		}

		stopped.Alerts[0].Ring = time.Now().Add(farClock) // a snooze has ended
		r.merge(stopped)
		if told := r.tell(ledger); told != "a-2@build" {
			t.Errorf("after a snooze, told of %q", told)
		}
	})
}

func TestAFarStopThatWasFoundInSilenceDoesNotSilenceALaterOne(t *testing.T) {
	inRig(t, func(r *rig) {
		ledger := emptyLedger()
		r.AddHost("build")
		stopped := far(session.Error)
		stopped.Sessions[0].Reason = session.ReasonLimit
		for i, want := range []string{"", "a-1@build", ""} {
			r.merge(stopped)
			r.merge(stopped)
			if told := r.tell(ledger); told != want {
				t.Errorf("with %d sessions at the limit, told of %q, want %q", i+1, told, want)
			}
			next := stopped.Sessions[0]
			next.ID = fmt.Sprint("a-", i+2)
			stopped.Sessions = append(stopped.Sessions, next)
		}
	})
}
