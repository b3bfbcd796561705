package daemon

import (
	"context"
	"sync"

	"agentdeck/app/config"
	"agentdeck/core/coordinator"
	"agentdeck/core/session"
	"agentdeck/hardware/mirror"
)

// board runs the mirror as the settings say. Its calls must not overlap.
type board struct {
	options Options
	shown   mirror.Deck
	// deck is told how the board stands.
	deck *coordinator.Coordinator
	// first has the board ahead of other processes.
	first bool

	port     config.SerialPort
	settings mirror.Settings
	cancel   context.CancelFunc
	running  sync.WaitGroup
}

func newBoard(o Options, shown mirror.Deck, deck *coordinator.Coordinator, first bool) *board {
	return &board{options: o, shown: shown, deck: deck, first: first, cancel: func() {}}
}

// configure starts the mirror afresh if its settings changed. That takes less time than the board waits before it shows USB WAIT.
func (b *board) configure(ctx context.Context, device config.Device) {
	if device.Port == b.port && device.Settings() == b.settings {
		return
	}
	b.close()
	b.port = device.Port
	b.settings = device.Settings()
	finder := device.Port.Finder(b.options.USB)
	leftToRealDeck := b.options.Demo && device.Port.Name == ""
	if finder == nil || device.Port.Off || leftToRealDeck {
		return
	}
	m := mirror.Mirror{
		Deck:     b.shown,
		Finder:   finder,
		Settings: b.settings,
		Lease:    b.options.Paths.BoardLease(),
		Claim:    b.options.Paths.BoardClaim(),
		First:    b.first,
		Report:   b.report,
	}
	ctx, b.cancel = context.WithCancel(ctx)
	b.running.Go(func() { m.Run(ctx) })
}

func (b *board) report(state session.Board) {
	b.options.Log.Info("board", "state", state.Summary())
	b.deck.Annotate(func(s *session.Snapshot) { s.Board = state })
}

// close returns once the port is free.
func (b *board) close() {
	b.cancel()
	b.running.Wait()
}
