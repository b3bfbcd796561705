package coordinator

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// farClock is a day behind ours.
const farClock = -24 * time.Hour

// far is a snapshot of one session, which has just entered the state.
func far(state session.State) *session.Snapshot {
	now := time.Now().Add(farClock)
	s := &session.Snapshot{Sessions: []session.Session{{ID: "a-1", State: state, Since: now, Place: session.Place{Can: []session.Op{session.OpFocus}}}}}
	if state.Alerts() {
		s.Alerts = []session.Alert{{Session: "a-1", Kind: state, Since: now, Ring: now}}
	}
	return s
}

func (r *rig) merge(s *session.Snapshot) (ring time.Time) {
	r.t.Helper()
	r.pass(time.Second)
	if err := r.Merge("build", s, farClock); err != nil {
		r.t.Fatal(err)
	}
	if alerts := r.Status().Alerts; len(alerts) > 0 {
		return alerts[0].Ring
	}
	return ring
}

func (r *rig) lose() {
	r.SetHostOffline("build", time.Now(), errors.New("cut"))
	r.pass(time.Minute)
}

func TestAFarAlertRingsOnceByOurClock(t *testing.T) {
	inRig(t, func(r *rig) {
		r.AddHost("build")
		r.merge(far(session.Running))
		asking := far(session.NeedsApproval)
		ring := r.merge(asking)
		if !ring.Equal(time.Now()) {
			t.Errorf("rang at %v, not now", ring)
		}
		alert := r.Status().Alerts[0]
		r.lose()
		status := r.Status()
		if s := status.Find("a-1@build"); !s.Offline || !s.Since.Equal(ring) || status.Blocked()+len(status.Alerts) > 0 || s.Check(session.OpFocus) == nil {
			t.Errorf("offline: %+v", status)
		}
		if r.merge(asking); r.Status().Alerts[0] != alert {
			t.Errorf("%+v came back as %+v", alert, r.Status().Alerts[0])
		}
	})
}

func TestOnlyADialogFromAnOutageRings(t *testing.T) {
	inRig(t, func(r *rig) {
		r.AddHost("build")
		if ring := r.merge(far(session.NeedsInput)); !ring.IsZero() || len(r.Status().Alerts) != 1 {
			t.Errorf("the first snapshot gave %+v; want it listed in silence", r.Status().Alerts)
		}
		for state, rings := range map[session.State]bool{session.Done: false, session.Error: false, session.NeedsApproval: true} {
			r.lose()
			if ring := r.merge(far(state)); ring.IsZero() == rings || len(r.Status().Alerts) != 1 {
				t.Errorf("%s gave %+v", state, r.Status().Alerts)
			}
		}
	})
}

func TestAFarClockCannotJumpTheLine(t *testing.T) {
	inRig(t, func(r *rig) {
		r.AddHost("build")
		r.merge(far(session.Running))
		r.arrive(1)
		r.claim(1, session.Report, session.SetOf(session.NeedsApproval), time.Now())
		ancient := far(session.NeedsApproval)
		ancient.Alerts[0].Since = time.Unix(1, 0)
		if r.merge(ancient); r.Status().Alerts[0].Session != "a-1" {
			t.Errorf("got %+v", r.Status().Alerts)
		}
	})
}

func TestAFarPathIsRealAndShownHarmless(t *testing.T) {
	const dir = "/src/a\u00a0b\x1b[2J "
	inRig(t, func(r *rig) {
		r.AddHost("build")
		r.merge(&session.Snapshot{Sessions: []session.Session{{ID: "a-1", Place: session.Place{Dir: dir}}}})
		got := r.Status().Sessions[0].Dir
		if got != dir || deck.Folder(got) != "a b\ufffd[2J" {
			t.Errorf("it is %+q, and shows as %+q", got, deck.Folder(got))
		}
	})
}

func TestAFarSnapshotIsNotTrusted(t *testing.T) {
	const text = `"\u001b]0;x\u0007\n\u202e"`
	hostile := strings.ReplaceAll(`{"sessions": [{"id": "b-1@further"}, {"id": "a-1", "host": "local", "pid": 4242, "provider": TEXT,
		"tmux_socket": "/tmp/ours", "pane": TEXT, "dir": "/a\u0000\n", "home": "/a\u0000\n", "title": TEXT, "model": TEXT, "name": TEXT, "activity": TEXT,
		"queue_waits": TEXT, "collides_with": [TEXT], "can": [TEXT], "state": "running", "since": "9999-12-31T23:59:59Z", "cost_usd": -1e300}],
		"alerts": [{"session": "a-9", "kind": "done"}, {"session": "a-1", "kind": "running"}], "problems": [TEXT], "demo": true}`, "TEXT", text)
	inRig(t, func(r *rig) {
		var s protocol.Status
		if err := json.Unmarshal([]byte(hostile), &s); err != nil {
			t.Fatal(err)
		}
		r.AddHost("build")
		r.merge(new(s.Domain().Snapshot))
		out, err := json.Marshal(protocol.StatusOf(r.Status()))
		if err != nil || !strings.Contains(string(out), `"id":"a-1@build","host":"build"`) {
			t.Fatal(err, string(out))
		}
		for _, bad := range []string{`\u00`, `\n`, "\u202e", "4242", "/tmp/ours", "further", "9999", "cost", "kind", "problems", "demo"} {
			if strings.Contains(string(out), bad) {
				t.Errorf("%q got into %s", bad, out)
			}
		}
		var crowd []session.Session
		for n := range maxSessions + 1 {
			crowd = append(crowd, session.Session{ID: fmt.Sprint("a-", n+1)})
		}
		for _, sessions := range [][]session.Session{{{ID: "a-1; reboot"}}, {{ID: "a-1"}, {ID: "a-1"}}, crowd} {
			if r.Merge("build", &session.Snapshot{Sessions: sessions}, 0) == nil {
				t.Errorf("took %d sessions, the first %q", len(sessions), sessions[0].ID)
			}
		}
	})
}

func TestAFocusOnAHostsSessionSelectsIt(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.AddHost("build")
		r.merge(far(session.NeedsApproval))
		r.focus("a-1@build")
		r.merge(far(session.Running))
		if got := r.Status().Selected; got != "a-1@build" {
			t.Errorf("%s is selected", got)
		}
	})
}

func TestAFarReasonAndRetryMustSuitTheState(t *testing.T) {
	inRig(t, func(r *rig) {
		r.AddHost("build")
		for _, c := range []struct {
			state  session.State
			reason session.Reason
			label  string
		}{
			{state: session.Error, reason: session.ReasonAuth, label: "SIGN IN"},
			{state: session.Error, reason: "\x1b[2J", label: "ERROR"},
			{state: session.Running, reason: session.ReasonAuth, label: "RETRYING"},
		} {
			theirs := far(c.state)
			theirs.Sessions[0].Reason = c.reason
			theirs.Sessions[0].Retrying = true
			r.merge(theirs)
			got := r.Status().Sessions[0]
			if got.Label() != c.label || got.Reason != c.reason.In(c.state) {
				t.Errorf("%s with %q shows as %s with %q", c.state, c.reason, got.Label(), got.Reason)
			}
		}
	})
}
