package server

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/wake"
	"agentdeck/providers/localsocket"
)

// connection is the server's side of one client.
type connection struct {
	server  *Server
	conn    net.Conn
	writing sync.Mutex
	// stopCause says why the server is stopping, or nil. The coordinator may stop before a request's own context knows that.
	stopCause func() error

	running sync.WaitGroup // the follower, and the concurrent requests
	cancels sync.Map       // from a concurrent request's id to its [context.CancelFunc]

	// The rest is for the goroutine that reads.
	following   bool
	buttonsDown map[deck.Button]bool
	lastUnnamed chan struct{} // closed once the last concurrent request without an id is answered
}

func newConnection(s *Server, conn net.Conn) *connection {
	return &connection{server: s, conn: conn, buttonsDown: map[deck.Button]bool{}}
}

// serve answers requests until the client or the server ends.
func (c *connection) serve(serving context.Context) {
	c.stopCause = func() error { return context.Cause(serving) }
	ctx, cancel := context.WithCancel(serving)
	defer c.running.Wait()
	defer cancel()
	if c.server.dropsStrangers {
		_ = c.conn.SetReadDeadline(time.Now().Add(clientTimeout))
	}
	// Only the reading is cut short, so that a last response can still go out.
	stop := context.AfterFunc(ctx, func() {
		_ = c.conn.SetReadDeadline(time.Now())
		time.AfterFunc(time.Second, func() { _ = c.conn.Close() })
	})
	defer stop()

	lines := bufio.NewScanner(c.conn)
	lines.Buffer(nil, c.server.maxLine+1)
	for lines.Scan() {
		if len(bytes.TrimSpace(lines.Bytes())) > 0 {
			c.handleLine(ctx, lines.Bytes())
		}
	}
	for button := range c.buttonsDown {
		_ = c.server.deck.Press(ctx, deck.Edge{Button: button, Motion: deck.Lost}) // nobody is left to tell of a failure
	}
	switch {
	case lines.Err() == nil:
		c.awaitHangUp()
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		c.refuse(protocol.Request{}, message.New("line_too_long", "the line is longer than {kib} KiB", c.server.maxLine>>10))
		// Closing with bytes unread would reset the connection, and the refusal with it.
		_ = c.conn.SetReadDeadline(time.Now().Add(time.Second))
		_, _ = io.Copy(io.Discard, c.conn)
	}
}

// handleLine answers one request, or starts to.
func (c *connection) handleLine(ctx context.Context, line []byte) {
	req, err := decodeRequest(line)
	if err == nil {
		ctx, err = c.server.policy(ctx, req)
	}
	if err != nil {
		c.refuse(req, err)
		return
	}
	if c.server.dropsStrangers {
		_ = c.conn.SetReadDeadline(time.Time{})
	}
	if c.abandoned() { // as after Ctrl-C, while this process was stopped
		return
	}
	c.trackButton(req)
	follows := req.Op == protocol.OpStatus && req.Follow
	switch {
	case req.Op == protocol.OpCancel:
		c.cancel(req.ID)
	case follows && c.following:
		c.refuse(req, message.New("follows_already", "this connection is already following the status"))
	case follows:
		c.following = true
		c.running.Go(func() { c.follow(ctx, req) })
	case !c.server.isConcurrent(req):
		c.respond(ctx, req)
	case req.ID == 0:
		c.startInOrder(ctx, req)
	default:
		c.startCancellable(ctx, req)
	}
}

func decodeRequest(line []byte) (protocol.Request, error) {
	var req protocol.Request
	err := json.Unmarshal(line, &req)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return req, message.New("wrong_json_type", "not a request: {field} cannot be a JSON {type}", cmp.Or(wrong.Field, "it"), wrong.Value)
	}
	if err != nil {
		return req, message.New("not_a_request", "not a request: {cause}", err)
	}
	return req, nil
}

func (c *connection) respond(ctx context.Context, req protocol.Request) {
	r, err := c.server.answer(ctx, req)
	if err != nil {
		c.refuse(req, err)
		return
	}
	c.reply(req, r)
}

// follow sends each status until the client or the server goes.
func (c *connection) follow(ctx context.Context, req protocol.Request) {
	for r, err := range c.server.statuses(ctx, req) {
		if err != nil {
			c.refuse(req, cmp.Or(c.stopCause(), context.Cause(ctx), err))
			return
		}
		if !c.reply(req, r) {
			return
		}
	}
	if errors.Is(context.Cause(ctx), protocol.ErrQuit) {
		c.refuse(req, protocol.ErrQuit)
	}
}

// startInOrder answers a request without an id after the last such, since only their order tells their responses apart.
func (c *connection) startInOrder(ctx context.Context, req protocol.Request) {
	previous := c.lastUnnamed
	done := make(chan struct{})
	c.lastUnnamed = done
	c.running.Go(func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		c.respond(ctx, req)
	})
}

func (c *connection) startCancellable(ctx context.Context, req protocol.Request) {
	ctx, cancel := context.WithCancel(ctx)
	c.cancels.Store(req.ID, cancel)
	c.running.Go(func() {
		defer c.cancel(req.ID)
		c.respond(ctx, req)
	})
}

// cancel ends the context of the concurrent request with the given id, if there is one.
func (c *connection) cancel(id int) {
	if cancel, ok := c.cancels.LoadAndDelete(id); ok {
		cancel.(context.CancelFunc)()
	}
}

// trackButton notes which buttons this client holds down.
func (c *connection) trackButton(req protocol.Request) {
	switch req.Op {
	case protocol.OpButtonDown:
		c.buttonsDown[req.Button] = true
	case protocol.OpPress, protocol.OpButtonUp:
		delete(c.buttonsDown, req.Button)
	}
}

// reply sends a successful response, and reports whether the client took it.
func (c *connection) reply(to protocol.Request, r protocol.Response) bool {
	r.OK = true
	return c.send(to, r)
}

func (c *connection) refuse(req protocol.Request, err error) { c.send(req, protocol.Refusal(err)) }

func (c *connection) send(to protocol.Request, r protocol.Response) bool {
	r.ID = to.ID
	line, err := json.Marshal(r)
	if err != nil {
		_ = c.conn.Close()
		return false
	}
	return c.write(append(line, '\n'))
}

// write reports whether the client took the data, and closes the connection if not.
func (c *connection) write(data []byte) bool {
	c.writing.Lock()
	defer c.writing.Unlock()
	_ = c.conn.SetWriteDeadline(time.Now().Add(clientTimeout)) // it fails only where the write will
	if _, err := c.conn.Write(data); err != nil {
		_ = c.conn.Close()
		return false
	}
	return true
}

// abandoned reports whether a client of the control socket has closed it, and not only its sending side.
func (c *connection) abandoned() bool {
	return localsocket.Is(c.conn) && !c.write(nil)
}

// awaitHangUp waits until a client that has stopped writing has all its answers, or stops reading too.
// TCP tells the two apart only once something is sent. So a follower gets a space, which JSON
// skips, and empty writes then fail if the client has gone.
func (c *connection) awaitHangUp() {
	answered := make(chan struct{})
	go func() {
		c.running.Wait()
		close(answered)
	}()
	if c.following && !c.write([]byte(" ")) {
		return
	}
	waits := wake.NewBackoff(time.Millisecond, clientTimeout)
	for c.write(nil) {
		select {
		case <-answered:
			return
		case <-time.After(waits.Next()):
		}
	}
}
