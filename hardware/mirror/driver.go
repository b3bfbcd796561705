package mirror

import (
	"context"
	"time"

	"agentdeck/core/deck"
	"agentdeck/hardware/link"
	"agentdeck/hardware/wire"
)

// driver is one session with a board: it sends frames and takes presses. One goroutine owns it.
type driver struct {
	Mirror
	conn      *link.Conn
	stillOurs func() bool // reports whether no other mirror has reserved the board
	onDisplay func(address int)

	decoder     wire.Decoder
	frames      frameSender
	buttons     buttons
	screenSaver screenSaver
	panel       wire.Panel // as last sent
	// lastHeard is on the wall clock, which goes on while the computer sleeps.
	lastHeard time.Time
}

// run returns when the board, the deck or ctx has gone, or an installer or another mirror wants the port.
func (s *driver) run(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer s.releaseButtons(ctx)
	s.screenSaver.active = time.Now()
	s.lastHeard = time.Now().Round(0)

	views := latestViews(ctx, s.Deck)
	heartbeats := time.Tick(s.Heartbeat)
	for alive := true; alive; {
		s.send(time.Now())
		select {
		case view, ok := <-views:
			if !ok {
				return
			}
			s.frames.want = &view.Frame
			s.screenSaver.observe(&view.Status.Snapshot, time.Now())
		case data, ok := <-s.conn.In:
			if !ok {
				return
			}
			alive = s.receive(ctx, data)
		case <-heartbeats:
			alive = s.heartbeat()
		case <-ctx.Done():
			return
		}
	}
}

// releaseButtons cancels the buttons that are down, which would otherwise become long presses.
func (s *driver) releaseButtons(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), link.GreetTime)
	defer cancel()
	s.forward(ctx, s.buttons.cancel())
}

// latestViews follows the deck without ever making it wait: a view that nobody took is replaced.
func latestViews(ctx context.Context, d Deck) <-chan deck.View {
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
func (s *driver) send(now time.Time) {
	if panel := s.screenSaver.panel(s.Settings, now); panel != s.panel {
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

// heartbeat pings the board, or reports that the session is over.
func (s *driver) heartbeat() (alive bool) {
	installing, _ := link.Lease(s.Lease).Check()
	if installing || s.expired() || !s.stillOurs() {
		return false
	}
	s.frames.expire(time.Now().Add(-s.Heartbeat))
	// The settings have no acknowledgement, so they are repeated.
	s.conn.Send(append(wire.Configure(s.panel), wire.Heartbeat()...))
	return true
}

func (s *driver) expired() bool { return time.Since(s.lastHeard) > maxMissedHeartbeats*s.Heartbeat }

func (s *driver) receive(ctx context.Context, data []byte) (alive bool) {
	for _, message := range s.decoder.Feed(data) {
		// What lay in a buffer while this process slept must not be acted on.
		if s.expired() {
			return false
		}
		s.lastHeard = time.Now().Round(0)
		switch m := message.(type) {
		case wire.Ack:
			s.frames.acknowledge(m)
		case wire.HeartbeatReply:
			s.onDisplay(m.Display)
			s.forward(ctx, s.buttons.catchUp(m.Event))
		case wire.Button:
			s.onButton(ctx, m)
		case wire.Ready: // a repeated hello restarted the count
			s.forward(ctx, s.buttons.catchUp(0))
		case wire.Echo:
			return false
		}
	}
	return true
}

// onButton passes a button's event on. A press that only wakes the panel does nothing else.
func (s *driver) onButton(ctx context.Context, event wire.Button) {
	down := event.Down
	if down {
		wasIdle := s.screenSaver.press(s.Settings, time.Now())
		down = !wasIdle
	}
	button := s.Settings.Buttons[event.Input-1]
	s.forward(ctx, s.buttons.move(event.Event, button, down))
}

// forward gives edges to the deck.
func (s *driver) forward(ctx context.Context, edges []deck.Edge) {
	for _, e := range edges {
		// A press is never tried again. If the deck has gone, its frames end the session.
		_ = s.Deck.Press(ctx, e)
	}
}
