package text

import (
	"testing"

	"agentdeck/core/session"
)

func TestTheMostUrgentStateLeavesOutWhatWasSeen(t *testing.T) {
	for _, c := range []struct {
		states []session.State
		alerts []session.Alert
		want   session.State
		counts string
	}{
		{nil, nil, session.Idle, "no agents"},
		{[]session.State{session.Done, session.Error, session.Running}, nil, session.Running, "1 error, 1 done, 1 running"},
		{[]session.State{session.Done, session.Done}, []session.Alert{{Kind: session.Done}}, session.Done, "2 done"},
		{[]session.State{session.NeedsInput, session.NeedsApproval}, nil, session.NeedsApproval, "1 needs approval, 1 needs input"},
	} {
		s := &session.Snapshot{Alerts: c.alerts}
		for _, state := range c.states {
			s.Sessions = append(s.Sessions, session.Session{State: state})
		}
		if State(s) != c.want || Counts(s) != c.counts {
			t.Errorf("got %v and %q, want %v and %q", State(s), Counts(s), c.want, c.counts)
		}
	}
}
