package api

import (
	"context"
	"encoding/json"
	"fmt"
)

// Method is an operation of the control socket alone, with its parameters P and its value V.
type Method[P, V any] struct{ Op Op }

// None stands for no parameters, or no value.
type None struct{}

// Handler answers one [Method].
type Handler struct {
	Op     Op
	answer func(context.Context, json.RawMessage) (any, error)
	waits  bool
}

// Handle returns the handler that answers m by calling f.
func (m Method[P, V]) Handle(f func(context.Context, P) (V, error)) Handler {
	return Handler{Op: m.Op, answer: func(ctx context.Context, raw json.RawMessage) (any, error) {
		params, err := m.decode(raw)
		if err != nil {
			return nil, err
		}
		return f(ctx, params)
	}}
}

// Await is [Method.Handle] for an f that waits. It holds up no other request, and its ctx ends when the client cancels it or hangs up.
func (m Method[P, V]) Await(f func(context.Context, P) (V, error)) Handler {
	h := m.Handle(f)
	h.waits = true
	return h
}

func (m Method[P, V]) decode(raw json.RawMessage) (params P, _ error) {
	if raw == nil {
		return params, nil
	}
	if err := json.Unmarshal(raw, &params); err != nil {
		return params, fmt.Errorf("bad parameters for %s: %w", m.Op, err)
	}
	return params, nil
}

// Caller is whatever makes one request, such as a [Client].
type Caller interface {
	Call(context.Context, Request) (Response, error)
}

// Call asks c's server for m.
func (m Method[P, V]) Call(ctx context.Context, c Caller, params P) (value V, err error) {
	raw, err := json.Marshal(params)
	if err != nil {
		return value, err
	}
	r, err := c.Call(ctx, Request{Op: m.Op, Params: raw})
	if err != nil {
		return value, err
	}
	err = json.Unmarshal(r.Value, &value)
	return value, err
}
