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
