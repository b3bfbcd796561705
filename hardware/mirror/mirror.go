// Package mirror shows the deck on a board, and passes the board's presses back.
package mirror

import (
	"context"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/hardware/link"
	"agentdeck/hardware/usb"
	"agentdeck/hardware/wire"
)

// Deck is the part of [deck.Deck] that a board needs.
type Deck interface {
	Frames(ctx context.Context) iter.Seq2[deck.View, error]
	Press(ctx context.Context, e deck.Edge) error
}

// Settings describe the board and how to treat its panel.
type Settings struct {
	// Buttons are those wired to GP2, GP3, GP4 and GP5.
	Buttons [4]deck.Button
	// Controller is "ssd1306" or "sh1106".
	Controller string
	Flip       bool
	Contrast   uint8
	// DimAfter and BlankAfter count from the last activity. Zero means never.
	DimAfter, BlankAfter time.Duration
}

// Mirror follows boards as they come and go, and drives the first that answers.
type Mirror struct {
	Deck     Deck
	Finder   usb.Finder
	Settings Settings
	// Lease is the lock file through which an installer borrows the board.
	Lease string
	// Claim is the lock file through which a mirror that is First has a board ahead of all others.
	Claim string
	First bool
	// Report is called with the board's state whenever that changes.
	Report func(session.Board)
	// Beat is the time between heartbeats, and between tries. Zero means a second.
	Beat time.Duration
}

// missedBeats of silence end a session, on both sides.
const missedBeats = 3

// search is one run of a mirror.
type search struct {
	Mirror
	claim link.Claim
	board session.Board // as last reported
	// strangers never answered, and may be someone's own project. They are left
	// alone until they are plugged in again, or an installer has run.
	strangers map[usb.Port]session.Board
	answered  usb.Port
	installed time.Time
}

// Run works until ctx ends. While no board answers it asks for no frames, and
// while none is plugged in, or only a stranger's, it waits for the finder or an installer.
func (m Mirror) Run(ctx context.Context) {
	if m.Beat == 0 {
		m.Beat = time.Second
	}
	s := search{Mirror: m, claim: link.Claim{Path: m.Claim}, strangers: map[usb.Port]session.Board{}}
	defer s.claim.Release()
	defer s.report(session.Board{})
	changed := m.Finder.Watch(ctx)
	var borrowed <-chan struct{}
	for ctx.Err() == nil {
		again := time.After(m.Beat) // from now, so a long session is followed by a try at once
		switch soon := s.look(ctx); {
		case len(s.strangers) > 0 && borrowed == nil: // an installer may come before the watch, so it looks once more
			borrowed = usb.WatchDir(ctx, filepath.Dir(m.Lease))
		case !soon:
			again = nil
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-borrowed:
		case <-again:
		}
	}
}

// look tries each port, and returns once a session has ended or none could
// start. It reports whether time alone may change the outcome.
func (s *search) look(ctx context.Context) (again bool) {
	named, _ := s.Finder.(usb.Named)
	s.want(string(named)) // with no board too, so that no other mirror gets in first when one comes
	ports, err := s.Finder.Ports()
	if err != nil {
		s.report(session.Board{State: session.BoardFailed, Fix: err.Error() + "; set device.port"})
		return false
	}
	held, taken := link.Lease(s.Lease).Check()
	maps.DeleteFunc(s.strangers, func(p usb.Port, _ session.Board) bool {
		return !taken.Equal(s.installed) || !slices.Contains(ports, p)
	})
	s.installed = taken
	if held {
		s.report(session.Board{State: session.BoardInstalling, Fix: "wait for `agentdeck device install` to end"})
		return true
	}

	var trouble session.Board
	for _, port := range ports {
		board, served := s.try(ctx, port)
		if served {
			return true
		}
		if trouble.State == "" || port == s.answered {
			trouble = board
		}
	}
	s.report(trouble)
	return len(ports) > len(s.strangers)
}

// try serves the board on the port for as long as it lasts, or says why it cannot.
func (s *search) try(ctx context.Context, port usb.Port) (_ session.Board, served bool) {
	if board, ok := s.strangers[port]; ok {
		return board, false
	}
	if s.claim.Bars(port.Name) {
		return session.Board{State: session.BoardYielded, Port: port.Name}, false
	}
	conn, err := link.Open(port.Name)
	if err != nil {
		return link.Diagnose(port.Name, err), false
	}
	defer conn.Close()
	ready, err := conn.Greet(ctx, missedBeats*s.Beat)
	if ctx.Err() != nil {
		return session.Board{}, true
	}
	if err != nil {
		board := link.Diagnose(port.Name, err)
		if board.State != "" && port != s.answered {
			s.strangers[port] = board
		}
		return board, false
	}
	s.answered = port
	if ready.Protocol != wire.Protocol {
		return link.Describe(port.Name, ready), false
	}
	keeps := func() bool {
		s.want(port.Name) // which leaves any other board to the rest
		return !s.claim.Bars(port.Name)
	}
	serve(ctx, s.Mirror, conn, keeps, ready.Display, func(display int) {
		ready.Display = display
		s.report(link.Describe(port.Name, ready))
	})
	return session.Board{}, true
}

func (s *search) want(port string) {
	if s.First {
		s.claim.Want(port)
	}
}

func (s *search) report(b session.Board) {
	if b != s.board {
		s.board = b
		s.Report(b)
	}
}
