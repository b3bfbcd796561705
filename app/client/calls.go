package client

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

func statusRequest() protocol.Request { return protocol.Request{Op: protocol.OpStatus, NoFrame: true} }

func framesRequest() protocol.Request {
	return protocol.Request{Op: protocol.OpStatus, Follow: true, OmitSameStatus: true}
}

func followRequest() protocol.Request {
	return protocol.Request{Op: protocol.OpStatus, Follow: true, NoFrame: true}
}

// Status asks for the status once.
func Status(ctx context.Context, c protocol.Caller) (deck.Status, error) {
	r, err := c.Call(ctx, statusRequest())
	if err != nil {
		return deck.Status{}, err
	}
	return statusIn(r)
}

// View asks for the status and its picture once.
func View(ctx context.Context, c protocol.Caller) (deck.View, error) {
	r, err := c.Call(ctx, protocol.Request{Op: protocol.OpStatus})
	if err != nil {
		return deck.View{}, err
	}
	return new(viewDecoder).decode(r)
}

// Do has an intent carried out.
func Do(ctx context.Context, c protocol.Caller, in session.Intent) (session.Result, error) {
	result, err := protocol.Do.Call(ctx, c, protocol.IntentOf(in))
	return result.Domain(), err
}

// DiscardMail deletes the caller's oldest mail, which it has read. It is a step of its own, so that a reader who fails loses none.
func DiscardMail(ctx context.Context, c protocol.Caller, read []protocol.Mail) error {
	if len(read) == 0 {
		return nil
	}
	_, err := protocol.DiscardMail.Call(ctx, c, read[len(read)-1].ID)
	return err
}

func press(ctx context.Context, c protocol.Caller, e deck.Edge) error {
	req, err := protocol.PressRequest(e)
	if err != nil {
		return err
	}
	_, err = c.Call(ctx, req)
	return err
}

func statusIn(r protocol.Response) (deck.Status, error) {
	if r.Status == nil {
		return deck.Status{}, errors.New("the answer holds no status")
	}
	return r.Status.Domain(), nil
}

// viewDecoder reads one stream of frames, in which a frame with no status has that of the one before.
type viewDecoder struct{ status *deck.Status }

func (d *viewDecoder) decode(r protocol.Response) (deck.View, error) {
	var view deck.View
	if len(r.Frame) != len(view.Frame) {
		return view, fmt.Errorf("got a frame of %d bytes, not %d", len(r.Frame), len(view.Frame))
	}
	copy(view.Frame[:], r.Frame)
	if r.Status != nil || d.status == nil {
		status, err := statusIn(r)
		if err != nil {
			return view, err
		}
		d.status = &status
	}
	view.Status = *d.status
	return view, nil
}

// responses are the answers to one request. An error is the last.
type responses = iter.Seq2[protocol.Response, error]

// first returns the first response. There is none only if ctx has ended.
func first(ctx context.Context, all responses) (protocol.Response, error) {
	for r, err := range all {
		return r, err
	}
	return protocol.Response{}, context.Cause(ctx)
}

// decodeEach applies decode to each response, and ends after the first error.
func decodeEach[T any](all responses, decode func(protocol.Response) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for r, err := range all {
			var value T
			if err == nil {
				value, err = decode(r)
			}
			if !yield(value, err) || err != nil {
				return
			}
		}
	}
}
