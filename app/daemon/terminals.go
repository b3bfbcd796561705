package daemon

import (
	"context"

	"agentdeck/providers/multiplexer"
	"agentdeck/providers/terminal"
	"agentdeck/providers/terminal/relay"
)

// terminalKinds returns the kinds of terminal to watch: the multiplexer, and the relays of agentdeck run. A new kind is listed here.
// keepSocket keeps the relays' socket until ctx ends.
func (b *base) terminalKinds() (kinds terminal.Kinds, keepSocket func(ctx context.Context)) {
	listener, err := b.Paths.Relays().Listen()
	if err != nil {
		b.problem("agentdeck run", err)
		return multiplexer.Kinds(), func(context.Context) {}
	}
	keepSocket = func(ctx context.Context) {
		defer listener.Release()
		_ = listener.Maintain(ctx, nil) // a coordinator that is replaced learns that from its control socket
	}
	return append(multiplexer.Kinds(), relay.NewKind(listener)), keepSocket
}
