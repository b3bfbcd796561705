package run

import (
	"context"
	"encoding/json"
	"net"
	"sync"
	"time"

	"agentdeck/app/paths"
	"agentdeck/core/wake"
	"agentdeck/providers/terminal/relay/wire"
)

// The waits after a connection ends. They grow only while each ends at once.
const (
	firstRejoin   = 50 * time.Millisecond
	longestRejoin = 30 * time.Second
)

// stayConnected serves each coordinator in turn, until ctx ends. The relay has no socket of its own, so nobody else can ask it anything.
func (r *relay) stayConnected(ctx context.Context, coordinator paths.Endpoint, hello wire.Hello) {
	waits := wake.NewBackoff(firstRejoin, longestRejoin)
	for {
		conn, err := coordinator.AwaitDial(ctx)
		if err != nil {
			return
		}
		if asked := r.serve(ctx, conn, hello); asked {
			waits.Reset()
		}
		if err := waits.Wait(ctx); err != nil {
			return
		}
	}
}

// serve answers one coordinator until the connection ends, and reports whether that asked for anything.
func (r *relay) serve(ctx context.Context, conn net.Conn, hello wire.Hello) (asked bool) {
	defer conn.Close()
	defer func() { _ = recover() }() // no fault in here may end the program's terminal
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	encoder := json.NewEncoder(conn)
	if err := encoder.Encode(hello); err != nil {
		return false
	}
	var sending sync.Mutex
	reply := func(reply wire.Reply) {
		sending.Lock()
		defer sending.Unlock()
		_ = encoder.Encode(reply) // the next read fails too
	}
	decoder := json.NewDecoder(conn)
	for {
		var request wire.Request
		if err := decoder.Decode(&request); err != nil {
			return asked
		}
		asked = true
		if request.Op != wire.AwaitOutput {
			reply(r.answer(request))
			continue
		}
		go func() {
			select {
			case <-r.wrote:
				reply(wire.Reply{ID: request.ID})
			case <-ctx.Done():
			}
		}()
	}
}

func (r *relay) answer(request wire.Request) wire.Reply {
	switch {
	case request.Op == wire.Read:
		return wire.Reply{ID: request.ID, Screen: r.read(request.Styled)}
	case request.Op == wire.Redraw:
		r.redrawOnce()
		return wire.Reply{ID: request.ID}
	case request.Op == wire.Send && request.Keys != nil:
		return wire.Reply{ID: request.ID, Refusal: r.send(request.Keys)}
	}
	return wire.Reply{ID: request.ID, Refusal: wire.Unsupported}
}
