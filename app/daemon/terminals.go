package daemon

import (
	"context"

	"agentdeck/providers/multiplexer"
	"agentdeck/providers/terminal"
	"agentdeck/providers/terminal/relay"
)

// terminalKinds returns the kinds of terminal to watch: the multiplexer, and the relays of agentdeck run.
// keepSocket keeps the relays' socket until ctx ends.
func (c *base) terminalKinds() (kinds terminal.Kinds, keepSocket func(ctx context.Context)) {
	listener, err := c.Paths.Relays().Listen()
	if err != nil {
		c.problem("agentdeck run", err)
		return multiplexer.Kinds(), func(context.Context) {}
	}
	return append(multiplexer.Kinds(), relay.NewKind(listener)), func(ctx context.Context) {
		defer listener.Release()
		_ = listener.Maintain(ctx, nil) // a coordinator that is replaced learns that from its control socket
	}
}
