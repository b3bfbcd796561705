package workspace

import (
	"testing"
	"time"

	"agentdeck/app/store"
	"agentdeck/core/session"
)

func TestOnlyWhatDiedWithTheMachineOrItsTmuxIsLost(t *testing.T) {
	now := time.Now()
	const survivor, dead, exited = 1, -1, 7
	cases := []struct {
		name                string
		run                 store.Run
		ago                 time.Duration
		restart, afterABoot store.RunStatus
	}{
		{"it runs on", store.Run{Status: store.Live, Key: session.Key{PID: survivor}}, time.Hour, store.Live, store.Lost},
		{"it ended unseen", store.Run{Status: store.Live, Server: session.Key{PID: survivor}}, time.Hour, store.Missed, store.Lost},
		{"it had no tmux", store.Run{Status: store.Live}, time.Hour, store.Missed, store.Lost},
		{"its tmux died", store.Run{Status: store.Live, Server: session.Key{PID: dead}}, time.Hour, store.Lost, store.Lost},
		{"it exited", store.Run{Status: store.Live, Server: session.Key{PID: dead}, Script: exited}, time.Hour, store.Ended, store.Ended},
		{"it ended just before AgentDeck", store.Run{Status: store.Ended, Key: session.Key{PID: dead}}, time.Second, store.Ended, store.Lost},
		{"it ended earlier", store.Run{Status: store.Ended}, time.Minute, store.Ended, store.Ended},
		{"it was lost long ago", store.Run{Status: store.Lost}, 99 * time.Hour, store.Ended, store.Ended},
		{"it was lost lately", store.Run{Status: store.Lost}, time.Hour, store.Lost, store.Lost},
	}
	var runs []store.Run
	for _, c := range cases {
		c.run.At = now.Add(-c.ago)
		runs = append(runs, c.run)
	}
	after := func(booted time.Time) []store.Run {
		return judgeRuns(markStopped(runs, now), downtime{
			booted: booted,
			alive:  func(k session.Key) bool { return k.PID == survivor },
			exited: func(v store.Run) bool { return v.Script == exited },
		})
	}
	restarted, booted := after(now.Add(-200*time.Hour)), after(now.Add(time.Minute))
	for i, c := range cases {
		if restarted[i].Status != c.restart || booted[i].Status != c.afterABoot {
			t.Errorf("%s: %s, and after a boot %s; want %s and %s", c.name, restarted[i].Status, booted[i].Status, c.restart, c.afterABoot)
		}
	}
}

func TestAnAppsSessionIsNotKeptForReopening(t *testing.T) {
	inTerminal := session.Session{Key: session.Key{Host: session.Local, PID: -1}}
	inEditor := session.Session{Key: session.Key{Host: session.Local, PID: -2}, Place: session.Place{App: session.VSCode}}
	runs := liveRuns([]session.Session{inEditor, inTerminal}, nil, time.Now())
	if len(runs) != 1 || runs[0].Key != inTerminal.Key {
		t.Errorf("got %+v", runs)
	}
}
