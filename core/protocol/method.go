package protocol

import (
	"context"
	"encoding/json"

	"agentdeck/core/message"
)

// Method is an operation with parameters P and a value V.
// To add one, declare it in this package and give it a row in app/dispatch/table.go.
type Method[P, V any] struct {
	Op   Op
	Wait Wait
}

// None stands for no parameters, or no value.
type None struct{}

// Wait says how a client waits for an answer. With the zero value, it gives up after a few minutes, and asks only once.
type Wait struct {
	// Unbounded is set if the answer may take hours.
	Unbounded bool
	Retry     Retry
}

// Retry says when a client that has lost its coordinator asks the next one.
type Retry int

// The kinds of retry.
const (
	NoRetry           Retry = iota
	RetryAfterUpgrade       // if another version is taking over
	RetryAfterRestart       // if a coordinator is back within half a minute
	RetryUntilQuit          // until the person stops AgentDeck
)

// Caller makes one request and returns its response. A refusal is an error.
type Caller interface {
	Call(context.Context, Request) (Response, error)
}

// Request returns the request that asks for m.
func (m Method[P, V]) Request(params P) (Request, error) {
	return newRequest(m.Op, m.Wait, params)
}

// Call asks c's server for m.
func (m Method[P, V]) Call(ctx context.Context, c Caller, params P) (V, error) {
	var value V
	err := call(ctx, c, m.Op, m.Wait, params, &value)
	return value, err
}

// Decode reads a request's parameters. With none, they are zero.
func (m Method[P, V]) Decode(raw json.RawMessage) (P, error) {
	var params P
	err := decode(m.Op, raw, &params)
	return params, err
}

// The functions below are not generic, so that the executable holds each once, and not once for each method.

func newRequest(op Op, wait Wait, params any) (Request, error) {
	raw, err := json.Marshal(params)
	return Request{Op: op, Params: raw, Wait: wait}, err
}

func call(ctx context.Context, c Caller, op Op, wait Wait, params, value any) error {
	req, err := newRequest(op, wait, params)
	if err != nil {
		return err
	}
	r, err := c.Call(ctx, req)
	if err != nil {
		return err
	}
	return json.Unmarshal(r.Value, value)
}

func decode(op Op, raw json.RawMessage, params any) error {
	if raw == nil {
		return nil
	}
	if err := json.Unmarshal(raw, params); err != nil {
		return message.New("bad_parameters", "bad parameters for {op}: {cause}", op, err)
	}
	return nil
}
