package daemon

import (
	"context"
	"sync"

	"agentdeck/app/config"
	"agentdeck/app/server"
)

// bridge runs the Bridge as the settings say.
type bridge struct {
	path    string
	deck    server.Deck
	demo    bool
	ready   chan struct{} // closed once clients are answered
	serving sync.WaitGroup

	mu       sync.Mutex // guards the rest
	settings config.Bridge
	file     server.BridgeFile
	stop     func()
}

func newBridge(path string, deck server.Deck, demo bool) *bridge {
	return &bridge{path: path, deck: deck, demo: demo, ready: make(chan struct{}), stop: func() {}}
}

// admitClients ends the wait of those who connected before the agents were listed.
func (b *bridge) admitClients() { close(b.ready) }

// configure opens, moves or closes the Bridge.
func (b *bridge) configure(ctx context.Context, settings config.Bridge) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.demo {
		settings.Port = config.Port{} // the usual port belongs to the real deck
	}
	if settings == b.settings {
		return nil
	}
	b.stop()
	b.settings = config.Bridge{}
	if !settings.Enabled {
		return nil
	}
	listener, file, err := server.OpenBridge(b.path, settings.Port.Number)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	b.settings = settings
	b.file = file
	b.stop = func() {
		cancel()
		listener.Close()
	}
	b.serving.Go(func() {
		<-b.ready
		server.NewBridge(file.Token, b.deck).Serve(ctx, listener)
	})
	return nil
}

// restore writes the Bridge's file again if it is missing, and reports whether it was.
func (b *bridge) restore() (bool, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.settings.Enabled {
		return false, nil
	}
	return b.file.Restore(b.path)
}

// close returns once the last client has had its answer.
func (b *bridge) close() {
	b.stop()
	b.serving.Wait()
}
