package dispatch

import (
	"context"

	"agentdeck/core/protocol"
)

func (d *Dispatcher) selectSession(_ context.Context, id string) (protocol.None, error) {
	return protocol.None{}, d.Deck.Pick(id)
}

func (d *Dispatcher) keepMenu(context.Context, protocol.None) (protocol.None, error) {
	d.Deck.KeepMenu()
	return protocol.None{}, nil
}
