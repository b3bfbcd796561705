package notify

import (
	"testing"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
	"agentdeck/ui/zone"
)

// hitLimit stops a session, and lists the alerts as the coordinator does.
func (r *rig) hitLimit(id string, reset time.Time) {
	r.ring(id, session.Error)
	s := &r.Sessions[len(r.Sessions)-1]
	s.State, s.Reason, s.Since = session.Error, session.ReasonLimit, time.Now()
	s.Provider, s.Can = "a", []session.Op{session.OpContinue}
	s.Limits = []session.Limit{{WindowMinutes: 300, UsedPercent: 100, At: time.Now(), ResetsAt: reset}}
	r.Alerts = attention.MergeLimits(r.Sessions, r.Alerts)
}

// passAlertOn has the first session leave, so that the second one's alert stands for the rest.
func (r *rig) passAlertOn() {
	r.Sessions = r.Sessions[1:]
	next := r.Sessions[0]
	r.Alerts = []session.Alert{{Session: next.ID, Kind: session.Error, Since: next.Since, Ring: next.Since}}
}

func stopNews(who, first string, reset time.Time) string {
	return who + " stopped: LIMIT until " + session.ClockTime(reset, zone.Now()) + ": To continue at the reset: agentdeck continue " + first + " --at-reset"
}

func TestSessionsAtOneLimitNotifyOnce(t *testing.T) {
	inRig(t, func(r *rig) {
		reset := time.Now().Add(time.Hour)
		r.lock()
		r.hitLimit("a-1", reset)
		r.hitLimit("a-2", reset)
		r.after(5*time.Minute, "1 "+stopNews("a-1 and 1 more", "a-1", reset))
		r.hitLimit("a-3", reset)
		r.after(5*time.Minute, "revise 1 "+stopNews("a-1 and 2 more", "a-1", reset))
		r.passAlertOn()
		r.after(5*time.Minute, "withdraw 1")
		if len(r.deck.Intents) > 0 {
			t.Errorf("nobody chose it, and yet it asked for %+v", <-r.deck.Intents)
		}
	})
}

func TestAStopIsToldOnceWhicheverSessionHasTheAlert(t *testing.T) {
	for name, paused := range map[string]bool{"told before the first left": false, "still owed when the first left": true} {
		t.Run(name, func(t *testing.T) {
			inRig(t, func(r *rig) {
				reset := time.Now().Add(time.Hour)
				before, after := "1 "+stopNews("a-1 and 1 more", "a-1", reset), "withdraw 1"
				if paused {
					r.Prefs.PausedUntil = time.Now().Add(2 * time.Minute)
					before, after = "", "1 "+stopNews("a-2", "a-2", reset)
				}
				r.hitLimit("a-1", reset)
				r.hitLimit("a-2", reset)
				r.after(time.Minute, before)
				r.passAlertOn()
				r.after(5*time.Minute, after)
			})
		})
	}
}
