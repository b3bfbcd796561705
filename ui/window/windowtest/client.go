//go:build !darwin || cgo

package windowtest

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/uitest"
)

// Client stands in for the coordinator. It records intents, and refuses a method that has not been given to [Handle].
type Client struct {
	*uitest.Deck

	mu       sync.Mutex // guards the rest
	handlers map[protocol.Op]func(json.RawMessage) (any, error)
	do       func(session.Intent) (session.Result, error)
	intents  []session.Intent
}

// NewClient returns one for which every intent succeeds.
func NewClient() *Client {
	return &Client{Deck: uitest.NewDeck(), handlers: map[protocol.Op]func(json.RawMessage) (any, error){}}
}

// Handle has answer called for a method, on a goroutine of its own.
func Handle[P, V any](c *Client, m protocol.Method[P, V], answer func(P) (V, error)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.handlers[m.Op] = func(raw json.RawMessage) (any, error) {
		params, err := m.Decode(raw)
		if err != nil {
			return nil, err
		}
		return answer(params)
	}
}

// HandleIntents is [Handle] for every intent.
func (c *Client) HandleIntents(do func(session.Intent) (session.Result, error)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.do = do
}

// Intents returns all that were asked for, oldest first.
func (c *Client) Intents() []session.Intent {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.intents)
}

// Do implements [deck.Deck].
func (c *Client) Do(_ context.Context, in session.Intent) (session.Result, error) {
	c.mu.Lock()
	c.intents = append(c.intents, in)
	do := c.do
	c.mu.Unlock()
	if do == nil {
		return session.Result{}, nil
	}
	return do(in)
}

// Call implements [protocol.Caller].
func (c *Client) Call(_ context.Context, req protocol.Request) (protocol.Response, error) {
	c.mu.Lock()
	answer, ok := c.handlers[req.Op]
	c.mu.Unlock()
	if !ok {
		return protocol.Response{}, protocol.Unknown(req.Op)
	}
	value, err := answer(req.Params)
	if err != nil {
		return protocol.Response{}, err
	}
	raw, err := json.Marshal(value)
	return protocol.Response{OK: true, Value: raw}, err
}
