package server

import (
	"context"
	"encoding/json"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// Handler answers one [protocol.Method].
type Handler struct {
	Op protocol.Op
	// Answer returns the value, which is sent as JSON.
	Answer func(ctx context.Context, params json.RawMessage) (any, error)
	// Concurrent has the connection's next requests read while this one is answered.
	// Its context then ends when the client cancels it or hangs up.
	Concurrent bool
}

// Handle returns the handler that answers m by calling f.
func Handle[P, V any](m protocol.Method[P, V], f func(context.Context, P) (V, error)) Handler {
	answer := func(ctx context.Context, raw json.RawMessage) (any, error) {
		params, err := m.Decode(raw)
		if err != nil {
			return nil, err
		}
		return f(ctx, params)
	}
	return Handler{Op: m.Op, Answer: answer}
}

// Await is [Handle] for an f that waits: the handler is concurrent.
func Await[P, V any](m protocol.Method[P, V], f func(context.Context, P) (V, error)) Handler {
	h := Handle(m, f)
	h.Concurrent = true
	return h
}

// HandleIntents returns the handler of [protocol.Do].
func HandleIntents(do func(context.Context, session.Intent) (session.Result, error)) Handler {
	return Await(protocol.Do, func(ctx context.Context, sent protocol.Intent) (protocol.Result, error) {
		in, err := sent.Domain()
		if err != nil {
			return protocol.Result{}, err
		}
		result, err := do(ctx, in)
		return protocol.ResultOf(result), err
	})
}
