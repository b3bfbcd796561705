package daemon

import (
	"context"

	"agentdeck/app/config"
	"agentdeck/core/session"
	"agentdeck/hardware/mirror"
)

// board is the mirror as it runs now.
type board struct {
	port     config.SerialPort
	settings mirror.Settings
	stop     func() // returns once the port is free
}

// setBoard starts the mirror afresh if its settings changed. That takes less
// time than the board waits before it shows USB WAIT. With first, it has the board ahead of other processes.
func (d *daemon) setBoard(ctx context.Context, deck mirror.Deck, device config.Device, first bool) {
	if device.Port == d.board.port && device.Settings() == d.board.settings {
		return
	}
	if d.board.stop != nil {
		d.board.stop()
	}
	d.board = board{port: device.Port, settings: device.Settings()}
	finder := device.Port.Finder(d.USB)
	if finder == nil || device.Port.Off || d.Demo && device.Port.Name == "" {
		return
	}
	m := mirror.Mirror{
		Deck: deck, Finder: finder, Settings: device.Settings(), Lease: d.Paths.BoardLease(),
		Claim: d.Paths.BoardClaim(), First: first,
		Report: func(b session.Board) {
			d.Log.Info("board", "state", b.Summary())
			d.Annotate(func(s *session.Snapshot) { s.Board = b })
		},
	}
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	d.board.stop = func() {
		cancel()
		<-stopped
	}
	d.group.Go(func() {
		defer close(stopped)
		m.Run(ctx)
	})
}
