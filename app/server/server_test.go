package server

import (
	"context"
	"errors"
	"net"
	"testing"

	"agentdeck/app/client"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/testwait"
)

func TestAServerCannotBeMadeWithoutAPolicy(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("it was made")
		}
	}()
	New(nil, nil)
}

func TestABridgeWithNoTokenAdmitsNobody(t *testing.T) {
	if _, err := bridgePolicy("")(t.Context(), protocol.Request{Op: protocol.OpStatus}); !errors.Is(err, protocol.ErrToken) {
		t.Errorf("a request with no token got %v", err)
	}
}

func TestARefusalReachesTheClientWithItsCodeAndArguments(t *testing.T) {
	explain := Handle(protocol.Explain, func(_ context.Context, id string) (protocol.Explanation, error) {
		return protocol.Explanation{}, session.NotFound(id)
	})
	quit := Handle(protocol.Quit, func(context.Context, protocol.None) (protocol.None, error) { return protocol.None{}, nil })
	ours, theirs := net.Pipe()
	go New(Only(protocol.Explain.Op), nil, explain, quit).serveConn(t.Context(), theirs)
	conn := client.NewConn(ours)
	defer conn.Close()

	_, err := protocol.Explain.Call(t.Context(), conn, "a-9")
	if !errors.Is(err, message.NoSession) || message.Of(err).Args["session"] != "a-9" {
		t.Errorf("got %#v", err)
	}
	if _, err := protocol.Quit.Call(t.Context(), conn, protocol.None{}); err == nil {
		t.Error("a handler ran that the policy does not admit")
	}
}

// callerFunc is a [protocol.Caller].
type callerFunc func(context.Context, protocol.Request) (protocol.Response, error)

func (f callerFunc) Call(ctx context.Context, req protocol.Request) (protocol.Response, error) {
	return f(ctx, req)
}

func TestAForwardedRequestHoldsUpNoOtherAndCanBeCancelled(t *testing.T) {
	began, ended := make(chan struct{}), make(chan struct{})
	next := callerFunc(func(ctx context.Context, req protocol.Request) (protocol.Response, error) {
		if req.Op == protocol.Explain.Op {
			close(began)
			<-ctx.Done()
			close(ended)
		}
		return protocol.Response{Value: req.Params}, nil
	})
	ours, theirs := net.Pipe()
	go New(Only(protocol.Explain.Op, protocol.Viewed.Op, protocol.OpCancel), nil).Forwarding(next).serveConn(t.Context(), theirs)
	conn := client.NewConn(ours)
	defer conn.Close()

	slow, cancel := context.WithCancel(t.Context())
	go func() { _, _ = protocol.Explain.Call(slow, conn, "a-1") }()
	testwait.Next(t, began)
	if ids, err := protocol.Viewed.Call(t.Context(), conn, []string{"a-2"}); err != nil || len(ids) != 1 {
		t.Errorf("got %q, %v", ids, err)
	}
	cancel()
	testwait.Next(t, ended)
}
