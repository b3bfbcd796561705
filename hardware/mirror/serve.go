package mirror

import (
	"context"
	"time"

	"agentdeck/core/deck"
	"agentdeck/hardware/link"
	"agentdeck/hardware/wire"
)

// server is one session with a board. One goroutine owns it.
type server struct {
	Mirror
	conn      *link.Conn
	keeps     func() bool // reports whether the board is still this mirror's
	onDisplay func(address int)

	decoder wire.Decoder
	frames  sender
	buttons buttons
	saver   saver
	panel   wire.Panel // as last sent
	// heard is on the wall clock, which goes on while the computer sleeps.
	heard time.Time
}

// serve returns when the board, the deck or ctx has gone, or an installer or another mirror wants the port.
func serve(ctx context.Context, m Mirror, conn *link.Conn, keeps func() bool, display int, onDisplay func(address int)) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	now := time.Now()
	s := server{Mirror: m, conn: conn, keeps: keeps, onDisplay: onDisplay, saver: saver{active: now}, heard: now.Round(0)}
	defer func() {
		// A button left down would become a long press.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), link.GreetTime)
		defer cancel()
		s.press(ctx, s.buttons.cancel())
	}()
	onDisplay(display)

	views, beat := newest(ctx, m.Deck), time.Tick(m.Beat)
	for alive := true; alive; {
		s.send(time.Now())
		select {
		case view, ok := <-views:
			s.frames.want = &view.Frame
			s.saver.observe(&view.Status.Snapshot, time.Now())
			alive = ok
		case data, ok := <-conn.In:
			alive = ok && s.receive(ctx, data)
		case <-beat:
			alive = s.beat()
		case <-ctx.Done():
			return
		}
	}
}

// newest follows the deck without ever making it wait.
func newest(ctx context.Context, d Deck) <-chan deck.View {
	views := make(chan deck.View, 1)
	go func() {
		defer close(views)
		for view, err := range d.Frames(ctx) {
			if err != nil {
				return
			}
			select {
			case <-views:
			default:
			}
			views <- view
		}
	}()
	return views
}

// send brings the board up to date, as far as it is ready for that.
func (s *server) send(now time.Time) {
	if panel := s.saver.panel(s.Settings, now); panel != s.panel {
		s.panel = panel
		s.conn.Send(wire.Configure(panel))
	}
	if !s.panel.Lit {
		return
	}
	if lines := s.frames.next(now); lines != nil {
		s.conn.Send(lines)
	}
}

func (s *server) beat() (alive bool) {
	if held, _ := link.Lease(s.Lease).Check(); held || s.expired() || !s.keeps() {
		return false
	}
	s.frames.giveUp(time.Now().Add(-s.Beat))
	// The settings have no acknowledgement, so they are repeated.
	s.conn.Send(append(wire.Configure(s.panel), wire.Heartbeat()...))
	return true
}

func (s *server) expired() bool { return time.Since(s.heard) > missedBeats*s.Beat }

func (s *server) receive(ctx context.Context, data []byte) (alive bool) {
	for _, message := range s.decoder.Feed(data) {
		// What lay in a buffer while this process slept must not be acted on.
		if s.expired() {
			return false
		}
		s.heard = time.Now().Round(0)
		switch m := message.(type) {
		case wire.Ack:
			s.frames.acknowledge(m)
		case wire.Pulse:
			s.onDisplay(m.Display)
			s.press(ctx, s.buttons.reach(m.Event))
		case wire.Button:
			waking := m.Down && s.saver.wake(s.Settings, time.Now())
			s.press(ctx, s.buttons.move(m.Event, s.Settings.Buttons[m.Input-1], m.Down && !waking))
		case wire.Ready: // a repeated hello restarted the count
			s.press(ctx, s.buttons.reach(0))
		case wire.Echo:
			return false
		}
	}
	return true
}

func (s *server) press(ctx context.Context, edges []deck.Edge) {
	for _, e := range edges {
		// A press is never tried again. If the deck has gone, its frames end the session.
		_ = s.Deck.Press(ctx, e)
	}
}
