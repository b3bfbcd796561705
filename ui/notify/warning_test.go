package notify

import (
	"testing"
	"time"

	"agentdeck/core/session"
	"agentdeck/ui/zone"
)

// read gives two sessions of one account a reading of its limit.
func (r *rig) read(percent float64, resets time.Time) {
	r.Sessions = nil
	for _, id := range []string{"a-1", "a-2"} {
		s := session.Session{ID: id, Place: session.Place{Provider: "a"}}
		s.Limits = []session.Limit{{WindowMinutes: 300, UsedPercent: percent, ResetsAt: resets, At: time.Now()}}
		r.Sessions = append(r.Sessions, s)
	}
}

func resetsAt(t time.Time) string { return "It resets at " + session.ClockTime(t, zone.Now()) + "." }

func TestEachWindowWarnsOnceAtNinetyPercent(t *testing.T) {
	inRig(t, func(r *rig) {
		reset := time.Now().Add(time.Hour)
		r.read(89.9, reset)
		r.after(time.Minute, "")
		r.read(90, reset)
		r.after(time.Minute, "1 a has used 90% of its 5-hour limit: "+resetsAt(reset))
		r.read(97, reset.Add(2*time.Second))
		r.after(2*time.Hour, "")
		r.after(time.Second, "withdraw 1")
		reset = time.Now().Add(time.Hour)
		r.read(95, reset)
		r.after(time.Second, "2 a has used 95% of its 5-hour limit: "+resetsAt(reset))
	})
}

func TestAWarningIsOwedThroughAPause(t *testing.T) {
	inRig(t, func(r *rig) {
		reset := time.Now().Add(time.Hour)
		r.Prefs.PausedUntil = time.Now().Add(time.Minute)
		r.read(92, reset)
		r.after(time.Minute-time.Second, "")
		time.Sleep(offerAgainAfter)
		r.expect("1 a has used 92% of its 5-hour limit: " + resetsAt(reset))
	})
}

func TestNoWarningForWhoeverWantsNoErrors(t *testing.T) {
	inRig(t, func(r *rig) {
		r.Prefs.Notify = []string{"done"}
		r.read(92, time.Now().Add(time.Hour))
		r.after(time.Minute, "")
	})
}

func TestAStopNeedsNoWarningBesideIt(t *testing.T) {
	inRig(t, func(r *rig) {
		reset := time.Now().Add(time.Hour)
		r.read(100, reset)
		r.after(time.Second, "")
		r.hitLimit("a-3", reset)
		r.after(time.Minute, "1 "+stopNews("a-3", "a-3", reset))
		r.Sessions, r.Alerts = r.Sessions[:2], nil
		r.after(time.Minute, "withdraw 1")
	})
}
