package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"agentdeck/core/message"
	"agentdeck/providers/proc"
	"agentdeck/providers/terminal"
	"agentdeck/providers/terminal/relay/wire"
)

// deadline bounds each call, since a stopped relay never answers.
const deadline = 3 * time.Second

// errSuspended is the failure of a call to a relay that is stopped with its program, as by Ctrl-Z.
var errSuspended = message.New("relay_suspended", "it is suspended")

// server is one connected relay.
type server struct {
	conn    net.Conn
	replies *json.Decoder
	process proc.Process
	hello   wire.Hello
	// address has the connection's number, so that a relay that connects again is a new server.
	address string
	gone    chan struct{}

	mu         sync.Mutex // guards the rest
	lastID     int
	waiting    map[int]chan<- wire.Reply
	lastOutput time.Time
}

// greet reads the first message of a relay, whose process the kernel names.
func greet(conn net.Conn, count int) (*server, error) {
	process, err := proc.Stat(proc.Peer(conn))
	if err != nil {
		return nil, err
	}
	s := &server{
		conn:    conn,
		replies: json.NewDecoder(conn),
		process: process,
		address: fmt.Sprintf("run %d/%d", process.PID, count),
		gone:    make(chan struct{}),
		waiting: map[int]chan<- wire.Reply{},
	}
	if err := s.replies.Decode(&s.hello); err != nil {
		return nil, err
	}
	return s, nil
}

// readReplies hands each reply to its call, until the connection ends.
func (s *server) readReplies() {
	defer close(s.gone)
	for {
		var reply wire.Reply
		if err := s.replies.Decode(&reply); err != nil {
			return
		}
		s.mu.Lock()
		if call, ok := s.waiting[reply.ID]; ok {
			delete(s.waiting, reply.ID)
			call <- reply
		}
		s.mu.Unlock()
	}
}

// call is [server.exchange] with a deadline.
func (s *server) call(ctx context.Context, request wire.Request) (wire.Reply, error) {
	if s.suspended() {
		return wire.Reply{}, errSuspended
	}
	ctx, cancel := context.WithTimeoutCause(ctx, deadline, terminal.ErrSilent)
	defer cancel()
	reply, err := s.exchange(ctx, request)
	if !errors.Is(err, terminal.ErrSilent) {
		return reply, err
	}
	if s.suspended() {
		return wire.Reply{}, errSuspended
	}
	return wire.Reply{}, fmt.Errorf("agentdeck run (pid %d) %w", s.process.PID, err)
}

func (s *server) suspended() bool {
	p, err := proc.Again(s.process.Key())
	return err == nil && p.Stopped
}

// exchange sends a request, and waits for its reply.
func (s *server) exchange(ctx context.Context, request wire.Request) (wire.Reply, error) {
	answer := make(chan wire.Reply, 1)
	s.mu.Lock()
	s.lastID++
	request.ID = s.lastID
	s.waiting[request.ID] = answer
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.waiting, request.ID)
	}()

	_ = s.conn.SetWriteDeadline(time.Now().Add(deadline)) // a closed connection fails the write too
	if err := json.NewEncoder(s.conn).Encode(request); err != nil {
		_ = s.conn.Close() // half a request may be on it; the relay connects again
		return wire.Reply{}, errGone
	}
	select {
	case reply := <-answer:
		return reply, nil
	case <-s.gone:
		return wire.Reply{}, errGone
	case <-ctx.Done():
		return wire.Reply{}, context.Cause(ctx)
	}
}
