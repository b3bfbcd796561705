// Package server is the answering end of the protocol. It serves a deck and
// some handlers, and lets through only the requests that its [Policy] admits.
package server

import (
	"context"
	"errors"
	"io"
	"iter"
	"net"
	"slices"
	"sync"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
)

const (
	maxLine = 8 << 20
	// maxClients is how many connections one listener serves at once.
	maxClients = 128
	// clientTimeout is how long a client may take to give its token, or to read a response.
	clientTimeout = 10 * time.Second
)

// Deck is what a server shows, and whose buttons it presses. See [deck.Deck].
type Deck interface {
	Follow(ctx context.Context) iter.Seq2[deck.Status, error]
	Frames(ctx context.Context) iter.Seq2[deck.View, error]
	Press(ctx context.Context, e deck.Edge) error
}

// Policy refuses a request, or returns the context in which to answer it. It is asked
// for each request, so that a right which is taken away is gone from open connections too.
type Policy func(context.Context, protocol.Request) (context.Context, error)

// Only returns the policy that admits these operations from any client, and no others.
func Only(ops ...protocol.Op) Policy {
	return func(ctx context.Context, req protocol.Request) (context.Context, error) {
		if !slices.Contains(ops, req.Op) {
			return ctx, protocol.Unknown(req.Op)
		}
		return ctx, nil
	}
}

// Server answers requests. Cancel its context with the cause [protocol.ErrQuit] to tell followers that the person stopped it.
type Server struct {
	policy   Policy
	deck     Deck
	handlers map[protocol.Op]Handler
	// next, if set, answers the operations that have no handler.
	next    protocol.Caller
	maxLine int
	// dropsStrangers closes a connection that has had no request admitted within clientTimeout.
	dropsStrangers bool
}

// New returns a server. There is no default policy, so it panics without one.
func New(policy Policy, d Deck, handlers ...Handler) *Server {
	if policy == nil {
		panic("a server needs a policy")
	}
	s := &Server{policy: policy, deck: d, handlers: map[protocol.Op]Handler{}, maxLine: maxLine}
	for _, h := range handlers {
		s.handlers[h.Op] = h
	}
	return s
}

// Forwarding has next answer the operations that have no handler here, each as a concurrent request. It returns s.
func (s *Server) Forwarding(next protocol.Caller) *Server {
	s.next = next
	return s
}

func (s *Server) isConcurrent(req protocol.Request) bool {
	if handler, ok := s.handlers[req.Op]; ok {
		return handler.Concurrent
	}
	_, isPress := req.Edge()
	return s.next != nil && !isPress
}

// Serve answers the listener's connections until ctx ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) {
	stop := context.AfterFunc(ctx, func() { _ = listener.Close() })
	defer stop()
	var clients sync.WaitGroup
	defer clients.Wait()
	slots := make(chan struct{}, maxClients)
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
		case slots <- struct{}{}:
			clients.Go(func() {
				s.serveConn(ctx, conn)
				<-slots
			})
		default:
			newConnection(s, conn).refuse(protocol.Request{}, message.New("too_many_clients", "more than {most} clients at once", maxClients))
			_ = conn.Close()
		}
	}
}

// ServeStream answers one client, such as a child process, until it or ctx ends.
func (s *Server) ServeStream(ctx context.Context, stream io.ReadWriteCloser) {
	ours, theirs := net.Pipe() // which gives the stream deadlines
	go func() {
		_, _ = io.Copy(theirs, stream) // either end's failure is the end of the client
		_ = theirs.Close()
	}()
	go func() {
		_, _ = io.Copy(stream, theirs)
		_ = stream.Close()
	}()
	s.serveConn(ctx, ours)
}

func (s *Server) serveConn(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	newConnection(s, conn).serve(withPeer(ctx, conn))
}
