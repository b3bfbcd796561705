package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

	"agentdeck/core/deck"
)

func (s Server) answer(ctx context.Context, req Request) (Response, error) {
	if edge, pressed := req.edge(); pressed {
		return Response{}, s.Deck.Press(ctx, edge)
	}
	switch {
	case req.Op == OpStatus && req.Follow:
		return Response{}, errors.New("this connection follows already")
	case req.Op == OpStatus:
		for r, err := range s.statuses(ctx, req) {
			return r, err
		}
		return Response{}, context.Cause(ctx)
	}
	i := slices.IndexFunc(s.Methods, func(h Handler) bool { return h.Op == req.Op })
	if i < 0 {
		return Response{}, fmt.Errorf("unknown operation %q; is another version of AgentDeck running?", req.Op)
	}
	value, err := s.Methods[i].answer(ctx, req.Params)
	if err != nil {
		return Response{}, err
	}
	raw, err := json.Marshal(value)
	return Response{Value: raw}, err
}

// follow sends each status until the client or the server goes.
func (s Server) follow(ctx context.Context, l *link, req Request) {
	for r, err := range s.statuses(ctx, req) {
		if err != nil {
			l.reply(req, r, cmp.Or(context.Cause(ctx), err))
			return
		}
		if !l.reply(req, r, nil) {
			return
		}
	}
	if errors.Is(context.Cause(ctx), ErrQuit) {
		l.reply(req, Response{}, ErrQuit)
	}
}

func (s Server) statuses(ctx context.Context, req Request) iter.Seq2[Response, error] {
	if req.NoFrame {
		return convert(s.Deck.Follow(ctx), func(status deck.Status) (Response, error) {
			return Response{Status: &status}, nil
		})
	}
	return convert(s.Deck.Frames(ctx), func(v deck.View) (Response, error) {
		return Response{Status: &v.Status, Frame: v.Frame[:]}, nil
	})
}

// convert applies f to each value, and ends after the first error.
func convert[A, B any](seq iter.Seq2[A, error], f func(A) (B, error)) iter.Seq2[B, error] {
	return func(yield func(B, error) bool) {
		for a, err := range seq {
			var b B
			if err == nil {
				b, err = f(a)
			}
			if !yield(b, err) || err != nil {
				return
			}
		}
	}
}
