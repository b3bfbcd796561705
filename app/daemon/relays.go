package daemon

import (
	"context"

	"agentdeck/providers/multiplexer"
	"agentdeck/providers/terminal"
	"agentdeck/providers/terminal/relay"
)

// terminalKinds returns the kinds of terminal to watch: the multiplexer, and the relays of agentdeck run.
// The relays' socket stays until ctx ends.
func (d *daemon) terminalKinds(ctx context.Context) terminal.Kinds {
	listener, err := d.Paths.Relays().Listen()
	if err != nil {
		d.problem("agentdeck run", err)
		return multiplexer.Kinds()
	}
	d.group.Go(func() {
		defer listener.Release()
		_ = listener.Maintain(ctx, nil) // a coordinator that is replaced learns that from its control socket
	})
	return append(multiplexer.Kinds(), relay.NewKind(listener))
}
