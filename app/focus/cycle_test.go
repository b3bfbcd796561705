package focus

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/core/coordinator"
	"agentdeck/core/session"
)

// withSessions runs a test with a session in each state, on a demo deck, where no desktop or tmux is asked.
func withSessions(t *testing.T, states []session.State, test func(*testing.T, *coordinator.Coordinator)) {
	synctest.Test(t, func(t *testing.T) {
		deck := coordinator.New(coordinator.Memory{}, nil)
		go deck.Run(t.Context())
		deck.Annotate(func(s *session.Snapshot) { s.Demo = true })
		for i, state := range states {
			deck.Post(session.Update{
				Key:    session.Key{Host: session.Local, PID: i + 1},
				Place:  &session.Place{Provider: "a"},
				Claims: []session.Claim{{States: session.SetOf(state), At: time.Now()}},
			})
			time.Sleep(time.Second)
		}
		test(t, deck)
	})
}

func TestTheCycleGoesToTheMostUrgentFirstAndPassesTheMuted(t *testing.T) {
	states := []session.State{session.Done, session.Running, session.NeedsInput, session.NeedsApproval, session.NeedsApproval}
	withSessions(t, states, func(t *testing.T, deck *coordinator.Coordinator) {
		if _, err := deck.Mute("a-4"); err != nil {
			t.Fatal(err)
		}
		cycle := NewCycle(deck)
		var went []string
		for range 5 {
			_, err := cycle.Next(t.Context(), func(id string) (session.Result, error) {
				went = append(went, id)
				return session.Result{}, deck.Focused(id, nil)
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		// With nowhere to go back to, it starts again on those that are still blocked.
		if want := []string{"a-5", "a-3", "a-1", "a-5", "a-3"}; !slices.Equal(went, want) {
			t.Errorf("it went to %v, want %v", went, want)
		}
	})
}

func TestTheCycleSaysWhyItHasNowhereToGo(t *testing.T) {
	for state, want := range map[session.State]error{session.Running: errNobodyWaits, session.NeedsInput: errOnlyMuted} {
		withSessions(t, []session.State{state}, func(t *testing.T, deck *coordinator.Coordinator) {
			if _, err := deck.Mute("a-1"); err != nil {
				t.Fatal(err)
			}
			_, err := NewCycle(deck).Next(t.Context(), func(string) (session.Result, error) { return session.Result{}, nil })
			if !errors.Is(err, want) {
				t.Errorf("%s: got %v, want %v", state, err, want)
			}
		})
	}
}
