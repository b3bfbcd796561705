// Package client is the asking end of the protocol. A [Client] reaches the coordinator
// through its control socket, and a [Conn] speaks on one stream of any kind.
package client

import (
	"context"
	"errors"
	"iter"
	"os"
	"syscall"
	"time"

	"agentdeck/app/paths"
	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/wake"
)

const (
	// StartTimeout is how long a coordinator may take to start, stop or come back.
	StartTimeout = 30 * time.Second
	// PingTimeout is how long it may take to show that it is alive.
	PingTimeout = 4 * time.Second
	// pingInterval is how often it is asked to, while an answer is awaited.
	pingInterval = 500 * time.Millisecond
	// callTimeout is how long a coordinator that is alive may work on one request.
	callTimeout = 2 * time.Minute
)

var (
	// ErrNotRunning means that no coordinator listens.
	ErrNotRunning = message.New("app_not_running", "AgentDeck is not running; start it with agentdeck, or agentdeck daemon")
	// ErrFrozen means that one listens, and gives no sign of life.
	ErrFrozen = message.New("app_frozen", "AgentDeck does not answer; is its process stopped?")

	errUnfinished = message.New("unfinished", "AgentDeck is running, but has not finished this in {time}; see agentdeck doctor", callTimeout)
)

// Client is a [deck.Deck] and a [protocol.Caller]. It connects anew for each use, and so outlasts any one coordinator.
type Client struct {
	paths       paths.Paths
	followRetry protocol.Retry
}

// New returns a client of the coordinator that uses p. Its followers carry on through an upgrade.
func New(p paths.Paths) *Client {
	return &Client{paths: p, followRetry: protocol.RetryAfterUpgrade}
}

// NewPersistent is [New], but its followers wait for a coordinator for as long as it takes. Their only error is [protocol.ErrQuit].
func NewPersistent(p paths.Paths) *Client {
	return &Client{paths: p, followRetry: protocol.RetryUntilQuit}
}

// Call implements [protocol.Caller]. When ctx ends it hangs up, which cancels the request.
func (c *Client) Call(ctx context.Context, req protocol.Request) (protocol.Response, error) {
	if req.Wait.Unbounded {
		return first(ctx, c.retrying(ctx, req.Wait.Retry, c.pingThenSend(ctx, req)))
	}
	return first(ctx, c.retrying(ctx, req.Wait.Retry, func(yield func(protocol.Response, error) bool) {
		yield(c.sendWhilePinging(ctx, req))
	}))
}

// Follow implements [deck.Deck].
func (c *Client) Follow(ctx context.Context) iter.Seq2[deck.Status, error] {
	return decodeEach(c.retrying(ctx, c.followRetry, c.pingThenSend(ctx, followRequest())), statusIn)
}

// Frames implements [deck.Deck].
func (c *Client) Frames(ctx context.Context) iter.Seq2[deck.View, error] {
	return decodeEach(c.retrying(ctx, c.followRetry, c.pingThenSend(ctx, framesRequest())), new(viewDecoder).decode)
}

// Press implements [deck.Deck].
func (c *Client) Press(ctx context.Context, e deck.Edge) error { return press(ctx, c, e) }

// Do implements [deck.Deck].
func (c *Client) Do(ctx context.Context, in session.Intent) (session.Result, error) {
	return Do(ctx, c, in)
}

// Peek returns the screen, or the question, of a session.
func (c *Client) Peek(ctx context.Context, id string) (session.Peek, error) {
	return protocol.Peek.Call(ctx, c, id)
}

// Answer picks one of the options that [Client.Peek] gave.
func (c *Client) Answer(ctx context.Context, a session.Answer) (session.Option, error) {
	return protocol.Answer.Call(ctx, c, a)
}

// AwaitQuestion waits for a Focus on a question, and returns the asker's id.
func (c *Client) AwaitQuestion(ctx context.Context) (string, error) {
	return protocol.AwaitQuestion.Call(ctx, c, protocol.None{})
}

// AwaitStart returns once a coordinator answers, or says why none has in time.
func (c *Client) AwaitStart(ctx context.Context) error {
	_, err := first(ctx, c.retrying(ctx, protocol.RetryAfterRestart, func(yield func(protocol.Response, error) bool) {
		yield(protocol.Response{}, c.ping(ctx))
	}))
	return err
}

// ping asks for a sign of life, on a connection of its own.
func (c *Client) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, PingTimeout, ErrFrozen)
	defer cancel()
	_, err := first(ctx, c.send(ctx, statusRequest()))
	return err
}

// pingThenSend is for a long wait. It pings only at the start, so that the wait wakes nobody.
func (c *Client) pingThenSend(ctx context.Context, req protocol.Request) responses {
	return func(yield func(protocol.Response, error) bool) {
		if err := c.ping(ctx); err != nil {
			yield(protocol.Response{}, err)
			return
		}
		c.send(ctx, req)(yield)
	}
}

// sendWhilePinging tells a slow operation from a frozen coordinator.
func (c *Client) sendWhilePinging(ctx context.Context, req protocol.Request) (protocol.Response, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, callTimeout, errUnfinished)
	defer cancel()
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	go func() {
		for wake.Sleep(ctx, pingInterval) == nil {
			// Of any other failure, the request's own connection tells.
			if err := c.ping(ctx); errors.Is(err, ErrFrozen) {
				giveUp(err)
			}
		}
	}()
	return first(ctx, c.send(ctx, req))
}

// send makes a request on a connection of its own, and yields the responses until ctx ends.
func (c *Client) send(ctx context.Context, req protocol.Request) responses {
	return func(yield func(protocol.Response, error) bool) {
		conn, err := c.connect(ctx)
		if err != nil {
			yield(protocol.Response{}, err)
			return
		}
		defer conn.Close()
		stop := context.AfterFunc(ctx, func() { _ = conn.Close() }) // which ends a write that the server is not reading
		defer stop()
		for r, err := range conn.responses(ctx, req) {
			hungUp := err != nil && ctx.Err() != nil
			if hungUp || !yield(r, err) {
				return
			}
		}
	}
}

func (c *Client) connect(ctx context.Context) (*Conn, error) {
	socket, err := c.paths.Control().Dial(ctx)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil, ErrNotRunning
	case errors.Is(err, syscall.EAGAIN): // the connections that it has not taken fill the socket's queue
		return nil, ErrFrozen
	case err != nil:
		return nil, message.New("unreachable", "cannot reach AgentDeck: {cause}", err)
	}
	return NewConn(socket), nil
}
