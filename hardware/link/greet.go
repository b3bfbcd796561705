package link

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"agentdeck/core/wake"
	"agentdeck/hardware/wire"
)

// GreetTime is how long a board that has just been plugged in may take to answer.
const GreetTime = 3 * time.Second

// firstRetry doubles, to keep the hellos few: if they filled the input buffer of
// a program that reads nothing, an installer's Ctrl-C could not get in.
const firstRetry = 100 * time.Millisecond

var errREPL = errors.New("the board is in the REPL")

// Greet starts a session, which the board ends after timeout without a line.
// It sends only comments, so it interrupts no other program on the board.
//
// What was read with the answer is dropped. A press lost that way shows as a
// gap in the events.
func (c *Conn) Greet(ctx context.Context, timeout time.Duration) (wire.Ready, error) {
	var decoder wire.Decoder
	nonce := rand.Uint32()
	retries := wake.NewBackoff(firstRetry, GreetTime)
	again := time.After(retries.Next())
	giveUp := time.After(GreetTime)
	c.Send(wire.Hello(nonce, timeout))
	for {
		select {
		case <-ctx.Done():
			return wire.Ready{}, ctx.Err()
		case <-giveUp:
			return wire.Ready{}, ErrSilent
		case <-again:
			again = time.After(retries.Next())
			c.Send(wire.Hello(nonce, timeout))
		case data, ok := <-c.In:
			if !ok {
				return wire.Ready{}, ErrUnplugged
			}
			for _, m := range decoder.Feed(data) {
				if ready, ok := m.(wire.Ready); ok && ready.Nonce == nonce {
					return ready, nil
				}
				if m == (wire.Echo{}) {
					return wire.Ready{}, errREPL
				}
			}
		}
	}
}
