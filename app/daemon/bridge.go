package daemon

import (
	"context"

	"agentdeck/app/config"
	"agentdeck/app/server"
)

// bridge is the Bridge as it runs now.
type bridge struct {
	settings config.Bridge
	file     server.BridgeFile
	close    func()
}

// setBridge opens, moves or closes the Bridge to match the settings.
func (d *daemon) setBridge(ctx context.Context, settings config.Bridge) {
	if d.Demo {
		settings.Port = config.Port{} // the usual port belongs to the real deck
	}
	if settings == d.bridge.settings {
		return
	}
	if d.bridge.close != nil {
		d.bridge.close()
	}
	d.bridge = bridge{}
	if !settings.Enabled {
		d.problem("bridge", nil)
		return
	}
	listener, file, err := server.OpenBridge(d.Paths.Bridge(), settings.Port.Number)
	if d.problem("bridge", err); err != nil {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	d.bridge = bridge{settings: settings, file: file, close: func() {
		cancel()
		listener.Close()
	}}
	d.group.Go(func() {
		<-d.ready
		server.NewBridge(file.Token, d).Serve(ctx, listener)
	})
}
