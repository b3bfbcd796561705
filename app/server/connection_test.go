//go:build unix

package server

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"

	"agentdeck/app/client"
	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// slowDeck takes edges at once, and holds each intent until it is let go or cancelled.
type slowDeck struct {
	deck.Deck
	edges            chan deck.Edge
	begun, cancelled chan session.Op
	release          chan struct{}
}

func newSlowDeck() *slowDeck {
	return &slowDeck{edges: make(chan deck.Edge, 9), begun: make(chan session.Op, 9), cancelled: make(chan session.Op, 9), release: make(chan struct{})}
}

func (d *slowDeck) Press(_ context.Context, e deck.Edge) error {
	d.edges <- e
	return nil
}

func (d *slowDeck) Do(ctx context.Context, in session.Intent) (session.Result, error) {
	d.begun <- in.Op
	select {
	case <-d.release:
		return session.Result{Message: message.Plain(string(in.Op))}, nil
	case <-ctx.Done():
		d.cancelled <- in.Op
		return session.Result{}, ctx.Err()
	}
}

func (d *slowDeck) server() *Server {
	return New(Only(protocol.Do.Op, protocol.OpCancel, protocol.OpPress, protocol.OpButtonDown), d, HandleIntents(d.Do))
}

// socketPair returns the two ends of a connection to a Unix socket.
func socketPair(t *testing.T) (ours *net.UnixConn, server net.Conn) {
	dir, err := os.MkdirTemp("", "link") //nolint:usetesting // t.TempDir is too long for a socket's name
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	address := &net.UnixAddr{Name: filepath.Join(dir, "s")}
	listener, err := net.ListenUnix("unix", address)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if ours, err = net.DialUnix("unix", nil, address); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ours.Close() })
	if server, err = listener.Accept(); err != nil {
		t.Fatal(err)
	}
	return ours, server
}

func TestAnEdgePassesASlowIntentWhichItsCallerCanCancel(t *testing.T) {
	d := newSlowDeck()
	ours, theirs := socketPair(t)
	go d.server().serveConn(t.Context(), theirs)
	conn := client.NewConn(ours)
	ctx, cancel := context.WithCancel(t.Context())
	go func() { _, _ = conn.Do(ctx, session.Intent{Op: session.OpQueue}) }()
	<-d.begun
	if err := conn.Press(t.Context(), deck.Edge{Button: 4, Motion: deck.Tap}); err != nil {
		t.Fatal(err)
	}
	cancel()
	if op := <-d.cancelled; op != session.OpQueue {
		t.Errorf("%s was cancelled", op)
	}
}

func TestHangingUpCancelsAnIntentAndLetsGoOfAButton(t *testing.T) {
	d := newSlowDeck()
	ours, theirs := socketPair(t)
	go d.server().serveConn(t.Context(), theirs)
	fmt.Fprintln(ours, `{"op":"button_down","button":4}`+"\n"+`{"op":"do","params":{"op":"close"}}`)
	<-d.begun
	ours.Close()
	<-d.cancelled
	if down, then := <-d.edges, <-d.edges; down.Motion != deck.Down || then != (deck.Edge{Button: 4, Motion: deck.Lost}) {
		t.Errorf("the edges are %v and %v", down, then)
	}
}

func TestARequestWhoseClientLeftBeforeItWasReadIsDropped(t *testing.T) {
	d := newSlowDeck()
	ours, theirs := socketPair(t)
	fmt.Fprintln(ours, `{"op":"press","button":4}`+"\n"+`{"id":1,"op":"do","params":{"op":"close"}}`)
	ours.Close()
	d.server().serveConn(t.Context(), theirs)
	if len(d.edges)+len(d.begun) > 0 {
		t.Errorf("%d presses and %d intents were carried out", len(d.edges), len(d.begun))
	}
}

func TestAClientThatOnlyStopsWritingGetsItsAnswersInOrder(t *testing.T) {
	d := newSlowDeck()
	ours, theirs := socketPair(t)
	ops := []string{"queue", "interrupt", "close"}
	for _, op := range ops {
		fmt.Fprintf(ours, `{"op":"do","params":{"op":%q}}`+"\n", op)
	}
	if err := ours.CloseWrite(); err != nil {
		t.Fatal(err)
	}
	go d.server().serveConn(t.Context(), theirs)
	<-d.begun
	close(d.release)
	answers := json.NewDecoder(ours)
	for _, op := range ops {
		var r struct{ Value protocol.Result }
		if err := answers.Decode(&r); err != nil || r.Value.Message != op {
			t.Fatalf("the answer to %s is %+v, %v", op, r, err)
		}
	}
}
