package mirror

import (
	"slices"

	"agentdeck/core/deck"
)

// buttons turns the board's numbered events into edges, such that each Down is
// followed by exactly one Up or Cancel.
type buttons struct {
	event int
	held  []deck.Button
}

// move takes one event, and returns the edges that it stands for.
func (b *buttons) move(event int, button deck.Button, down bool) []deck.Edge {
	edges := b.catchUp(event - 1)
	b.event = event
	i := slices.Index(b.held, button)
	switch {
	case down && i < 0:
		b.held = append(b.held, button)
		return append(edges, deck.Edge{Button: button, Motion: deck.Down})
	case !down && i >= 0:
		b.held = slices.Delete(b.held, i, i+1)
		return append(edges, deck.Edge{Button: button, Motion: deck.Up})
	}
	return edges
}

// catchUp notes the board's latest event. If any was missed, it cancels the buttons that are down.
func (b *buttons) catchUp(event int) []deck.Edge {
	if event == b.event {
		return nil
	}
	b.event = event
	return b.cancel()
}

func (b *buttons) cancel() []deck.Edge {
	var edges []deck.Edge
	for _, button := range b.held {
		edges = append(edges, deck.Edge{Button: button, Motion: deck.Cancel})
	}
	b.held = nil
	return edges
}
