//go:build !darwin || cgo

package deckview

import (
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/testwait"
	"agentdeck/ui/uitest"
)

func TestAHoldIsTimedWhereItIsPressed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := uitest.NewDeck()
		d.Edges = make(chan deck.Edge) // takes nothing until the key is up again
		k, began := NewPresses(t.Context(), d), time.Now()
		k.Move(4, deck.Down)
		time.Sleep(time.Second)
		k.Move(4, deck.Up)
		for _, want := range []deck.Edge{
			{Button: 4, Motion: deck.Down, At: began},
			{Button: 4, Motion: deck.Held, At: began.Add(deck.HoldAfter)},
			{Button: 4, Motion: deck.Up, At: began.Add(time.Second)},
		} {
			if got := <-d.Edges; got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	})
}

func TestEdgesKeepTheirOrderWhileTheDeckIsSlow(t *testing.T) { synctest.Test(t, edgesKeepTheirOrder) }

func edgesKeepTheirOrder(t *testing.T) {
	d := uitest.NewDeck()
	d.Edges = make(chan deck.Edge) // takes nothing until all is typed
	k := NewPresses(t.Context(), d)
	var want []deck.Edge
	move := func(b deck.Button, m deck.Motion) {
		k.Move(b, m)
		want = append(want, deck.Edge{Button: b, Motion: m, At: time.Now()})
	}
	for range 50 {
		move(1, deck.Down)
		k.Move(1, deck.Down) // the key repeats
		move(2, deck.Down)
		move(1, deck.Up)
		move(2, deck.Cancel)
		k.Move(2, deck.Up) // released after the pointer left
		k.Move(7, deck.Down)
	}
	move(4, deck.Down)
	go k.Close()
	for i, e := range append(want, deck.Edge{Button: 4, Motion: deck.Cancel, At: time.Now()}) {
		if got := testwait.Next(t, d.Edges); got != e {
			t.Fatalf("edge %d is %v, want %v", i, got, e)
		}
	}
}
