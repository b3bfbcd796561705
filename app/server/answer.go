package server

import (
	"context"
	"encoding/json"
	"iter"
	"reflect"

	"agentdeck/core/deck"
	"agentdeck/core/protocol"
)

// answer returns the one response to a request that has been admitted.
func (s *Server) answer(ctx context.Context, req protocol.Request) (protocol.Response, error) {
	if edge, ok := req.Edge(); ok {
		return protocol.Response{}, s.deck.Press(ctx, edge)
	}
	if req.Op == protocol.OpStatus {
		for r, err := range s.statuses(ctx, req) {
			return r, err
		}
		return protocol.Response{}, context.Cause(ctx)
	}
	handler, ok := s.handlers[req.Op]
	if !ok && s.next != nil {
		return s.next.Call(ctx, protocol.Request{Op: req.Op, Params: req.Params})
	}
	if !ok {
		return protocol.Response{}, protocol.Unknown(req.Op)
	}
	value, err := handler.Answer(ctx, req.Params)
	if err != nil {
		return protocol.Response{}, err
	}
	raw, err := json.Marshal(value)
	return protocol.Response{Value: raw}, err
}

// statuses yields a response for the status now, and after each change.
func (s *Server) statuses(ctx context.Context, req protocol.Request) iter.Seq2[protocol.Response, error] {
	if req.NoFrame {
		return func(yield func(protocol.Response, error) bool) {
			for status, err := range s.deck.Follow(ctx) {
				if !yield(protocol.Response{Status: new(protocol.StatusOf(status))}, err) {
					return
				}
			}
		}
	}
	return func(yield func(protocol.Response, error) bool) {
		var sent *deck.Status
		for view, err := range s.deck.Frames(ctx) {
			response := protocol.Response{Frame: view.Frame[:]}
			if !req.OmitSameStatus || !reflect.DeepEqual(sent, &view.Status) {
				response.Status = new(protocol.StatusOf(view.Status))
			}
			sent = &view.Status
			if !yield(response, err) {
				return
			}
		}
	}
}
