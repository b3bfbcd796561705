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
	"agentdeck/core/message"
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
	// Heartbeat is the time between heartbeats, and between attempts to connect. Zero means a second.
	Heartbeat time.Duration
}

// maxMissedHeartbeats of silence end a session, on both sides.
const maxMissedHeartbeats = 3

// scanner is one run of a mirror. It goes through the ports for a board to drive.
type scanner struct {
	Mirror
	reservation link.Reservation
	board       session.Board // as last reported
	// unresponsive has the boards that never answered, and may be someone's own project.
	// They are left alone until they are plugged in again, or an installer has run.
	unresponsive map[usb.Port]session.Board
	answered     usb.Port  // the last port on which a board answered
	installed    time.Time // when an installer last took the lease
}

// Run works until ctx ends. While no board answers it asks for no frames. While none is
// plugged in, or only an unresponsive one, it sleeps until the ports change or an installer runs.
func (m Mirror) Run(ctx context.Context) {
	if m.Heartbeat == 0 {
		m.Heartbeat = time.Second
	}
	s := scanner{Mirror: m, reservation: link.Reservation{Path: m.Claim}, unresponsive: map[usb.Port]session.Board{}}
	defer s.reservation.Release()
	defer s.report(session.Board{})
	portsChanged := m.Finder.Watch(ctx)
	var leaseChanged <-chan struct{}
	for ctx.Err() == nil {
		again := time.After(m.Heartbeat) // counted from now, so a long session is followed by a scan at once
		retry := s.scan(ctx)
		if len(s.unresponsive) > 0 && leaseChanged == nil {
			leaseChanged = usb.WatchDir(ctx, filepath.Dir(m.Lease))
			retry = true // an installer may have come before the watch began
		}
		if !retry {
			again = nil
		}
		select {
		case <-ctx.Done():
		case <-portsChanged:
		case <-leaseChanged:
		case <-again:
		}
	}
}

// scan tries each port, and returns once a session has ended or none could
// start. It reports whether time alone may change the outcome.
func (s *scanner) scan(ctx context.Context) (retry bool) {
	named, _ := s.Finder.(usb.Named)
	s.reserve(string(named)) // with no board too, so that no other mirror gets in first when one comes
	ports, err := s.Finder.Ports()
	if err != nil {
		s.report(session.Board{State: session.BoardFailed, Fix: err.Error() + "; set device.port"})
		return false
	}
	held, taken := link.Lease(s.Lease).Check()
	maps.DeleteFunc(s.unresponsive, func(p usb.Port, _ session.Board) bool {
		return !taken.Equal(s.installed) || !slices.Contains(ports, p)
	})
	s.installed = taken
	if held {
		s.report(session.Board{State: session.BoardInstalling, Fix: message.Phrase("wait for `agentdeck device install` to end")})
		return true
	}

	var problem session.Board
	for _, port := range ports {
		board, driven := s.tryPort(ctx, port)
		if driven {
			return true
		}
		if problem.State == "" || port == s.answered {
			problem = board
		}
	}
	s.report(problem)
	return len(ports) > len(s.unresponsive)
}

// tryPort drives the board on the port for as long as it lasts, or returns why it cannot.
func (s *scanner) tryPort(ctx context.Context, port usb.Port) (_ session.Board, driven bool) {
	if board, ok := s.unresponsive[port]; ok {
		return board, false
	}
	if s.reservation.HeldByOther(port.Name) {
		return session.Board{State: session.BoardYielded, Port: port.Name}, false
	}
	conn, err := link.Open(port.Name)
	if err != nil {
		return link.Diagnose(port.Name, err), false
	}
	defer conn.Close()
	ready, err := conn.Greet(ctx, maxMissedHeartbeats*s.Heartbeat)
	if ctx.Err() != nil {
		return session.Board{}, true
	}
	if err != nil {
		board := link.Diagnose(port.Name, err)
		if board.State != "" && port != s.answered {
			s.unresponsive[port] = board
		}
		return board, false
	}
	s.answered = port
	if ready.Protocol != wire.Protocol {
		return link.Describe(port.Name, ready), false
	}
	s.drive(ctx, port.Name, conn, ready)
	return session.Board{}, true
}

// drive runs a session with a board that has answered.
func (s *scanner) drive(ctx context.Context, port string, conn *link.Conn, ready wire.Ready) {
	d := driver{Mirror: s.Mirror, conn: conn}
	d.stillOurs = func() bool {
		s.reserve(port) // this port only, which leaves any other board to other mirrors
		return !s.reservation.HeldByOther(port)
	}
	d.onDisplay = func(address int) {
		ready.Display = address
		s.report(link.Describe(port, ready))
	}
	s.report(link.Describe(port, ready))
	d.run(ctx)
}

// reserve reserves the port, or with "" every port, if this mirror has the first right.
func (s *scanner) reserve(port string) {
	if s.First {
		s.reservation.Reserve(port)
	}
}

func (s *scanner) report(b session.Board) {
	if b != s.board {
		s.board = b
		s.Report(b)
	}
}
