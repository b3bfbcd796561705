package desktop

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"agentdeck/core/deck"
)

// script is a stream that selects each name that it is sent, and fails once closed.
type script chan string

var errScriptOver = errors.New("over")

func (s script) Follow(context.Context) iter.Seq2[deck.Status, error] {
	return func(yield func(deck.Status, error) bool) {
		for name := range s {
			if !yield(deck.Status{Selected: name}, nil) {
				return
			}
		}
		yield(deck.Status{}, errScriptOver)
	}
}

func TestEachFollowerOfASharedStreamGetsTheNewestStatusAndTheEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source := make(script)
		shared := newSharedStatus()
		var group sync.WaitGroup
		group.Go(func() { shared.read(t.Context(), source) })
		follow := func(want ...string) {
			var got []string
			for status, err := range shared.Follow(t.Context()) {
				if err != nil {
					status.Selected = err.Error()
				}
				got = append(got, status.Selected)
			}
			if !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		}
		group.Go(func() { follow("a", "b", "over") })
		for _, name := range []string{"a", "b"} {
			source <- name
			synctest.Wait()
		}
		group.Go(func() { follow("b", "over") })
		synctest.Wait()
		close(source)
		group.Wait()
	})
}
