package api

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
)

const (
	maxBridgeLine  = 64 << 10
	maxControlLine = 8 << 20
	// maxClients is how many connections one door serves at once.
	maxClients = 128
	// patience is how long a client may take to give its token, or to read a response.
	patience = 10 * time.Second
)

// ErrQuit is the cause with which a server's context is cancelled when the person stops AgentDeck.
var ErrQuit = errors.New("AgentDeck was stopped")

// ErrToken is the Bridge's refusal of a token.
var ErrToken = errors.New("wrong token; it is in bridge.json")

// Server answers requests at one door.
type Server struct {
	Deck    deck.Deck
	Methods []Handler
	// Identify makes the door the control socket: it names the caller behind a process, who is held to the [rules].
	Identify func(pid int) session.Caller
	// Token makes the door the Bridge: each request must carry it, and only four operations are taken.
	Token string
	// Parallel has a connection's requests answered side by side, and not in turn.
	Parallel bool
}

// Serve answers the listener's connections until ctx ends.
func (s Server) Serve(ctx context.Context, listener net.Listener) {
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	var clients sync.WaitGroup
	defer clients.Wait()
	places := make(chan struct{}, maxClients)
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of descriptors, for now
			time.Sleep(100 * time.Millisecond)
			continue
		}
		select {
		case places <- struct{}{}:
			clients.Go(func() {
				s.serve(ctx, conn)
				<-places
			})
		default:
			(&link{conn: conn}).reply(Request{}, Response{}, fmt.Errorf("more than %d clients at once", maxClients))
			conn.Close()
		}
	}
}

// ServeStream answers one client, such as a child process, until it or ctx ends.
func (s Server) ServeStream(ctx context.Context, stream io.ReadWriteCloser) {
	ours, theirs := net.Pipe() // which gives the stream deadlines
	go func() {
		_, _ = io.Copy(theirs, stream) // either end's failure is the end of the client
		theirs.Close()
	}()
	go func() {
		_, _ = io.Copy(stream, theirs)
		stream.Close()
	}()
	s.serve(ctx, ours)
}

func (s Server) serve(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	ctx, cancel := context.WithCancel(withPeer(ctx, conn))
	l := &link{conn: conn}
	defer l.running.Wait()
	defer cancel()
	limit := maxControlLine
	if s.Token != "" {
		limit = maxBridgeLine
		_ = conn.SetReadDeadline(time.Now().Add(patience))
	}
	// Only the reading is cut short, so that a last response can still go out.
	defer context.AfterFunc(ctx, func() {
		_ = conn.SetReadDeadline(time.Now())
		time.AfterFunc(time.Second, func() { conn.Close() })
	})()

	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, limit+1)
	for lines.Scan() {
		if len(bytes.TrimSpace(lines.Bytes())) > 0 {
			s.dispatch(ctx, l, lines.Bytes())
		}
	}
	for button := range l.down {
		_ = s.Deck.Press(ctx, deck.Edge{Button: button, Motion: deck.Lost}) // nobody is left to tell of a failure
	}
	switch {
	case lines.Err() == nil:
		l.awaitHangUp()
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		l.reply(Request{}, Response{}, fmt.Errorf("the line is longer than %d KiB", limit>>10))
		// Closing with bytes unread would reset the connection, and the refusal with it.
		_ = conn.SetReadDeadline(time.Now().Add(time.Second))
		_, _ = io.Copy(io.Discard, conn)
	}
}

// dispatch answers one line, or starts to.
func (s Server) dispatch(ctx context.Context, l *link, line []byte) {
	req, err := s.admit(line, l.conn)
	if err == nil {
		ctx, err = s.authorize(ctx, req)
	}
	if err != nil {
		l.reply(req, Response{}, err)
		return
	}
	if l.abandoned() { // as after Ctrl-C, while this process was stopped
		return
	}
	l.noteButton(req)
	switch {
	case req.Op == OpCancel:
		l.cancel(req.ID)
	case req.Op == OpStatus && req.Follow && !l.following:
		l.following = true
		l.running.Go(func() { s.follow(ctx, l, req) })
	case s.beside(req):
		l.start(ctx, req.ID, func(ctx context.Context) { s.respond(ctx, l, req) })
	default:
		s.respond(ctx, l, req)
	}
}

// beside reports whether the connection is read on while req is answered.
func (s Server) beside(req Request) bool {
	return s.Parallel || slices.ContainsFunc(s.Methods, func(h Handler) bool { return h.Op == req.Op && h.waits })
}

func (s Server) respond(ctx context.Context, l *link, req Request) {
	r, err := s.answer(ctx, req)
	l.reply(req, r, err)
}

// admit decodes a line, and refuses what this door does not take.
func (s Server) admit(line []byte, conn net.Conn) (req Request, err error) {
	err = json.Unmarshal(line, &req)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return req, fmt.Errorf("not a request: %s cannot be a JSON %s", cmp.Or(wrong.Field, "it"), wrong.Value)
	}
	if err != nil {
		return req, fmt.Errorf("not a request: %w", err)
	}
	if s.Token == "" {
		return req, nil
	}
	if subtle.ConstantTimeCompare([]byte(req.Token), []byte(s.Token)) != 1 {
		return req, ErrToken
	}
	if !slices.Contains([]Op{OpStatus, OpPress, OpButtonDown, OpButtonUp}, req.Op) {
		return req, fmt.Errorf("the Bridge has no operation %q; use status, press, button_down or button_up", req.Op)
	}
	return req, conn.SetReadDeadline(time.Time{})
}
