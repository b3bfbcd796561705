package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"agentdeck/app/api"
)

const (
	// patience is how long a command waits for a coordinator to start, stop or come back.
	patience = 30 * time.Second
	// While an answer is awaited, the coordinator is asked for a sign of life every pingEvery, and has pingWithin to give it.
	pingEvery  = 500 * time.Millisecond
	pingWithin = 4 * time.Second
	// longestCall is how long a coordinator that is alive may work on one request.
	longestCall = 2 * time.Minute
)

var (
	errNotRunning = errors.New("AgentDeck is not running; start it with agentdeck, or agentdeck daemon")
	errFrozen     = errors.New("AgentDeck does not answer; is its process stopped?")
	errUnfinished = fmt.Errorf("AgentDeck is running, but has not finished this in %v; see agentdeck doctor", longestCall)
)

func (c *client) connect(ctx context.Context) (*api.Client, error) {
	p, err := c.paths()
	if err != nil {
		return nil, err
	}
	conn, err := p.Control().Dial(ctx)
	if errors.Is(err, os.ErrNotExist) {
		return nil, errNotRunning
	}
	if errors.Is(err, syscall.EAGAIN) { // the connections that it has not taken fill the socket's queue
		return nil, errFrozen
	}
	if err != nil {
		return nil, fmt.Errorf("cannot reach AgentDeck: %w", err)
	}
	return api.NewClient(conn), nil
}

// reach is [client.connect] for a long wait. It first makes sure that the coordinator answers.
func (c *client) reach(ctx context.Context) (*api.Client, error) {
	if err := c.ping(ctx); err != nil {
		return nil, err
	}
	return c.connect(ctx)
}

// ping asks for a sign of life, on a connection of its own.
func (c *client) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, pingWithin, errFrozen)
	defer cancel()
	_, err := c.exchange(ctx, api.Request{Op: api.OpStatus, NoFrame: true})
	return err
}

// exchange makes one request on a connection of its own. When ctx ends it hangs up,
// which cancels the request, and ends a write that the other side is not reading.
func (c *client) exchange(ctx context.Context, req api.Request) (api.Response, error) {
	conn, err := c.connect(ctx)
	if err != nil {
		return api.Response{}, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	r, err := conn.Call(ctx, req)
	if err != nil && ctx.Err() != nil {
		return r, context.Cause(ctx)
	}
	return r, err
}

// Call implements [api.Caller]. It tells a slow operation from a frozen coordinator by pinging meanwhile.
func (c *client) Call(ctx context.Context, req api.Request) (api.Response, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, longestCall, errUnfinished)
	defer cancel()
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	go func() { giveUp(c.awaitFreeze(ctx)) }()
	return c.exchange(ctx, req)
}

// awaitFreeze returns [errFrozen] once the coordinator gives no sign of life, or nil when ctx ends.
func (c *client) awaitFreeze(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pingEvery):
		}
		// Of any other failure, the request's own connection tells.
		if err := c.ping(ctx); errors.Is(err, errFrozen) {
			return err
		}
	}
}

// patient is a client for a method that may wait for hours. It pings only at the start, so that the wait wakes nobody.
type patient struct{ *client }

// Call implements [api.Caller].
func (p patient) Call(ctx context.Context, req api.Request) (api.Response, error) {
	if err := p.ping(ctx); err != nil {
		return api.Response{}, err
	}
	for {
		r, err := p.exchange(ctx, req)
		// A question lives in the coordinator's memory, so another version that takes over must be asked again.
		if req.Op != api.AskHuman.Op || !p.takenOver(ctx, err) {
			return r, err
		}
	}
}
