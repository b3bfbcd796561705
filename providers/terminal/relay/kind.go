// Package relay is the coordinator's end of agentdeck run. Each relay that connects is a terminal server with one pane.
package relay

import (
	"context"
	"errors"
	"maps"
	"net"
	"slices"
	"sync"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/wake"
	"agentdeck/providers/terminal"
)

// acceptPause is the wait after a failure to accept, as when descriptors have run out.
const acceptPause = 100 * time.Millisecond

var errGone = message.New("relay_gone", "its agentdeck run is no longer connected")

// Kind is the relays that are connected.
type Kind struct {
	listener net.Listener

	mu      sync.Mutex // guards servers
	servers map[string]terminal.Server
}

// NewKind returns the relays that connect to a listener, which [Kind.Announce] closes.
func NewKind(listener net.Listener) *Kind {
	return &Kind{listener: listener, servers: map[string]terminal.Server{}}
}

// Name implements [terminal.Kind].
func (*Kind) Name() string { return "relay" }

// Servers implements [terminal.Kind].
func (k *Kind) Servers(terminal.Search) ([]terminal.Server, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Collect(maps.Values(k.servers)), nil
}

// Server implements [terminal.Kind].
func (k *Kind) Server(address string) (terminal.Server, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if server, ok := k.servers[address]; ok {
		return server, nil
	}
	return nil, errGone
}

// Announce implements [terminal.Announcer]. Relays can connect only while it runs.
func (k *Kind) Announce(ctx context.Context, changed func()) {
	defer context.AfterFunc(ctx, func() { _ = k.listener.Close() })()
	var connections sync.WaitGroup
	defer connections.Wait()
	for count := 1; ; count++ {
		conn, err := k.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			_ = wake.Sleep(ctx, acceptPause) // its end closes the listener
			continue
		}
		connections.Go(func() { k.serve(ctx, conn, count, changed) })
	}
}

// serve lists a relay for as long as it is connected.
func (k *Kind) serve(ctx context.Context, conn net.Conn, count int, changed func()) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	s, err := greet(conn, count)
	if err != nil {
		return
	}
	k.mu.Lock()
	k.servers[s.Address()] = s
	k.mu.Unlock()
	changed()

	s.readReplies()

	k.mu.Lock()
	delete(k.servers, s.Address())
	k.mu.Unlock()
	changed()
}
