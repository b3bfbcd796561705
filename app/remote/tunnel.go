package remote

import (
	"context"
	"errors"
	"iter"
	"net"
	"net/netip"
	"strings"
	"sync"
	"time"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/core/coordinator"
	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/screen"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/viewer"
	"agentdeck/ui/raise"
)

// tunnelHost is the host that a tunnel's sessions are listed under.
const tunnelHost = "remote"

var errOnlyButtons = message.New("bridge_takes_only_buttons", "a Bridge takes only the four buttons; for more, list the machine under [[hosts]]")

// ParseAddress reads an address of loopback, or a port alone. It looks up no name.
func ParseAddress(text string) (netip.AddrPort, error) {
	port, local := strings.CutPrefix(strings.ToLower(text), "localhost:")
	whole := text
	if local || !strings.ContainsAny(text, ".:") {
		whole = "127.0.0.1:" + port
	}
	a, err := netip.ParseAddrPort(whole)
	if err != nil || !a.Addr().IsLoopback() || a.Port() == 0 {
		return a, message.New("not_loopback",
			"{address:q} is not a loopback address and port, such as 127.0.0.1:8766; forward the Bridge with ssh -L", text)
	}
	return a, nil
}

// Tunnel is a [deck.Deck] that shows and presses another machine's, through its forwarded Bridge.
type Tunnel struct {
	// The sessions are merged into a coordinator with none of its own.
	*coordinator.Coordinator
	address netip.AddrPort
	token   string

	mu      sync.Mutex // guards the rest
	frame   screen.Frame
	conn    *client.Conn  // nil while it is offline
	changed chan struct{} // closed and replaced at each change
}

// NewTunnel returns a tunnel, which is offline until it is run.
func NewTunnel(address netip.AddrPort, token string) *Tunnel {
	t := &Tunnel{address: address, token: token, changed: make(chan struct{})}
	t.frame = t.offlineFrame()
	t.Coordinator = coordinator.New(coordinator.Memory{}, nil)
	t.AddHost(tunnelHost)
	return t
}

// Address is where the Bridge is forwarded to.
func (t *Tunnel) Address() netip.AddrPort { return t.address }

// Run follows the Bridge, again and again, until ctx ends or the token is refused.
func (t *Tunnel) Run(ctx context.Context) error {
	const retryAfter = time.Second
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go t.Coordinator.Run(ctx)
	go func() {
		for range t.Follow(ctx) {
			t.update(func() {}) // a view holds the status too
		}
	}()
	for {
		err := t.follow(ctx)
		if errors.Is(err, protocol.ErrToken) {
			return message.New("bridge_refuses_token",
				"the Bridge at {address} refuses the token; take it from bridge.json on that machine", t.address)
		}
		problem := message.New("bridge_unreachable", "{cause}; is ssh -L forwarding {address} to a running AgentDeck?", err, t.address)
		t.SetHostOffline(tunnelHost, lastHeard(err), problem)
		t.update(func() {
			t.frame = t.offlineFrame()
			t.conn = nil
		})
		if err := wake.Sleep(ctx, retryAfter); err != nil {
			return nil
		}
	}
}

func (t *Tunnel) follow(ctx context.Context) error {
	ctx, disconnect := context.WithCancelCause(ctx)
	defer disconnect(nil)
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", t.address.String())
	if err != nil {
		return message.New("nothing_listens", "nothing listens")
	}
	conn := client.NewRemoteConn(socket, t.token)
	context.AfterFunc(ctx, func() { conn.Close() })
	go keepAlive(ctx, config.Host{}.SilenceLimit(), func() error {
		_, err := client.Status(ctx, conn)
		return err
	}, disconnect)
	var focusedAt *time.Time // nil until the first view, whose focus is old
	for v, err := range conn.Frames(ctx) {
		if err == nil && v.Status.Version != deck.StatusVersion {
			err = message.New("status_version_differs", "its status is of version {theirs}, not {ours}", v.Status.Version, deck.StatusVersion)
		}
		if err == nil {
			err = t.Merge(tunnelHost, &v.Status.Snapshot, 0)
		}
		if err != nil {
			disconnect(err) // an earlier cause stands
			return context.Cause(ctx)
		}
		t.update(func() {
			t.frame = v.Frame
			t.conn = conn
		})
		if focus := v.Status.LastFocus; focusedAt != nil && focus.At.After(*focusedAt) {
			t.raise(ctx, focus.Viewers)
		}
		focusedAt = &v.Status.LastFocus.At
	}
	return context.Cause(ctx)
}

func (t *Tunnel) raise(ctx context.Context, viewers session.Viewers) {
	terminal := viewer.TunnelTerminal(ctx, viewers, t.address.Port())
	if terminal != nil {
		_ = raise.Window(ctx, *terminal) // the far deck has shown its own result
	}
}

// update calls edit with the lock held, and wakes those who follow the frames.
func (t *Tunnel) update(edit func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	edit()
	close(t.changed)
	t.changed = make(chan struct{})
}

func (t *Tunnel) offlineFrame() (f screen.Frame) {
	p := f.Pen(0, 0, screen.Width)
	p.Large("Offline")
	for i, line := range []string{"Waiting for the Bridge at", t.address.String()} {
		p = f.Pen(0, (3+i)*(screen.LineHeight+1), screen.Width)
		p.Fit(line)
	}
	return f
}

// Frames implements [deck.Deck], with the far deck's own picture.
func (t *Tunnel) Frames(ctx context.Context) iter.Seq2[deck.View, error] {
	return func(yield func(deck.View, error) bool) {
		for {
			t.mu.Lock()
			view := deck.View{Status: t.Status(), Frame: t.frame}
			changed := t.changed
			t.mu.Unlock()
			if !yield(view, nil) {
				return
			}
			select {
			case <-ctx.Done():
				return
			case <-changed:
			}
		}
	}
}

// Press implements [deck.Deck]. While it is offline, a press is dropped and never sent later.
func (t *Tunnel) Press(ctx context.Context, e deck.Edge) error {
	e.At = time.Time{}                                  // the far deck has a clock of its own, and times the hold by that
	if e.Motion == deck.Held || e.Motion == deck.Lost { // each of the app's edges comes on a connection of its own
		return nil
	}
	conn := t.connection()
	if conn != nil {
		_ = conn.Press(ctx, e) // a failure shows as offline, and must not end the window
	}
	return nil
}

// Do implements [deck.Deck]. It can only focus the session that the far deck shows, by its button.
func (t *Tunnel) Do(ctx context.Context, in session.Intent) (session.Result, error) {
	conn := t.connection()
	own, _ := session.SplitID(in.Target)
	if conn == nil || in.Op != session.OpFocus || own == "" {
		return session.Result{}, errOnlyButtons
	}
	theirs, err := client.Status(ctx, conn)
	if err != nil || theirs.Selected != own {
		return session.Result{}, errOnlyButtons
	}
	press := deck.Edge{Button: 3}
	switch theirs.Page {
	case deck.PageAlert:
		press.Motion = deck.Tap
	case deck.PageHome:
		press.Motion = deck.Hold
	default:
		return session.Result{}, errOnlyButtons
	}
	err = t.Press(ctx, press)
	return session.Result{Session: in.Target, Message: message.New("focus_pressed", "Focus pressed")}, err
}

// connection is nil while the tunnel is offline.
func (t *Tunnel) connection() *client.Conn {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.conn
}
