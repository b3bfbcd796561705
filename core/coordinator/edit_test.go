package coordinator

import (
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
)

func TestANameAndAMuteOutliveARestartButNotTheProcess(t *testing.T) {
	inRig(t, func(r *rig) {
		expect := func(id, title string, muted bool) {
			t.Helper()
			if s, err := r.Session(id); err != nil || s.Title != title || s.Muted != muted {
				t.Errorf("got %+v, %v; want the title %q and muted %v", s, err, title, muted)
			}
		}
		r.arrive(1)
		if _, err := r.Rename("a-1", " 登录\nfix "); err != nil {
			t.Fatal(err)
		}
		r.do(r.Mute, "a-1")
		r.restart()
		r.arrive(1)
		r.Post(session.Update{Key: session.Key{Host: session.Local, PID: 1, Start: 2}, Place: &session.Place{Provider: "a", Dir: "/api"}})
		r.pass(time.Second)
		expect("a-1", "登录 fix", true)
		expect("a-2", "api", false)
		r.do(func(id string) (session.Result, error) { return r.Rename(id, "") }, "a-1")
		expect("a-1", "shop", true)
	})
}

func TestAMutedAlertIsListedAndNeverRings(t *testing.T) {
	inRig(t, func(r *rig) {
		r.arrive(1)
		r.do(r.Mute, "a-1")
		r.Post(session.Update{Key: key(1), Claims: []session.Claim{{Source: session.Report, States: session.SetOf(session.NeedsInput), At: time.Now()}}})
		r.pass(time.Second)
		if s := r.Status(); len(s.Alerts) != 1 || !s.Alerts[0].Ring.IsZero() || s.Page != deck.PageHome {
			t.Errorf("muted: page %s, alerts %+v", s.Page, s.Alerts)
		}
		r.do(r.Unmute, "a-1")
		if s := r.Status(); len(s.Alerts) != 1 || !s.Alerts[0].Ring.IsZero() || s.Page != deck.PageAlert {
			t.Errorf("unmuted: page %s, alerts %+v", s.Page, s.Alerts)
		}
	})
}
