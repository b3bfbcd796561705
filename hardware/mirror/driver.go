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
func (d *driver) run(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer d.releaseButtons(ctx)
	d.screenSaver.active = time.Now()
	d.lastHeard = time.Now().Round(0)

	views := latestViews(ctx, d.Deck)
	heartbeats := time.Tick(d.Heartbeat)
	for alive := true; alive; {
		d.send(time.Now())
		select {
		case view, ok := <-views:
			if !ok {
				return
			}
			d.frames.want = &view.Frame
			d.screenSaver.observe(&view.Status.Snapshot, time.Now())
		case data, ok := <-d.conn.In:
			if !ok {
				return
			}
			alive = d.receive(ctx, data)
		case <-heartbeats:
			alive = d.heartbeat()
		case <-ctx.Done():
			return
		}
	}
}

// releaseButtons cancels the buttons that are down, which would otherwise become long presses.
func (d *driver) releaseButtons(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), link.GreetTime)
	defer cancel()
	d.forward(ctx, d.buttons.cancel())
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
func (d *driver) send(now time.Time) {
	panel := d.screenSaver.panel(d.Settings, now)
	if panel != d.panel {
		d.panel = panel
		d.conn.Send(wire.Configure(panel))
	}
	if !d.panel.Lit {
		return
	}
	lines := d.frames.next(now)
	if lines != nil {
		d.conn.Send(lines)
	}
}

// heartbeat pings the board, or reports that the session is over.
func (d *driver) heartbeat() (alive bool) {
	installing, _ := link.Lease(d.Lease).Check()
	if installing || d.expired() || !d.stillOurs() {
		return false
	}
	d.frames.expire(time.Now().Add(-d.Heartbeat))
	// The settings have no acknowledgement, so they are repeated.
	d.conn.Send(append(wire.Configure(d.panel), wire.Heartbeat()...))
	return true
}

func (d *driver) expired() bool { return time.Since(d.lastHeard) > maxMissedHeartbeats*d.Heartbeat }

func (d *driver) receive(ctx context.Context, data []byte) (alive bool) {
	for _, message := range d.decoder.Feed(data) {
		// What lay in a buffer while this process slept must not be acted on.
		if d.expired() {
			return false
		}
		d.lastHeard = time.Now().Round(0)
		switch m := message.(type) {
		case wire.Ack:
			d.frames.acknowledge(m)
		case wire.HeartbeatReply:
			d.onDisplay(m.Display)
			d.forward(ctx, d.buttons.catchUp(m.Event))
		case wire.Button:
			d.onButton(ctx, m)
		case wire.Ready: // a repeated hello restarted the count
			d.forward(ctx, d.buttons.catchUp(0))
		case wire.Echo:
			return false
		}
	}
	return true
}

// onButton passes a button's event on. A press that only wakes the panel does nothing else.
func (d *driver) onButton(ctx context.Context, event wire.Button) {
	down := event.Down
	if down {
		wasIdle := d.screenSaver.press(d.Settings, time.Now())
		down = !wasIdle
	}
	button := d.Settings.Buttons[event.Input-1]
	d.forward(ctx, d.buttons.move(event.Event, button, down))
}

// forward gives edges to the deck.
func (d *driver) forward(ctx context.Context, edges []deck.Edge) {
	for _, e := range edges {
		// A press is never tried again. If the deck has gone, its frames end the session.
		_ = d.Deck.Press(ctx, e)
	}
}
