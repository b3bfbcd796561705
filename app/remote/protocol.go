// Package remote brings other machines' agents to this deck: hosts, each over
// a link that ssh carries, and a Bridge that the person has forwarded.
package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"agentdeck/core/protocol"
	"agentdeck/core/wake"
)

// A link opens with a line of greeting and the version, which parts it from any
// login banner. The rest is the protocol of package protocol, with these methods.
const (
	greeting = "agentdeck-link "
	// version changes when two ends would no longer understand each other.
	version = 1
)

var (
	// heartbeat returns the host's clock.
	heartbeat = protocol.Method[protocol.None, time.Time]{Op: "beat"}
	// doInTime carries out an intent.
	doInTime = protocol.Method[timedIntent, protocol.Result]{Op: "act"}
)

// timedIntent expires, so that one stuck in a frozen link is not carried out when the link recovers.
type timedIntent struct {
	Intent protocol.Intent `json:"intent"`
	// Until is by the host's clock.
	Until time.Time `json:"until"`
}

type stream struct {
	io.Reader
	io.WriteCloser
}

// silenceError is the failure of a far end that has not answered for that long.
type silenceError time.Duration

func (s silenceError) Error() string { return fmt.Sprint("no answer for ", time.Duration(s)) }

// lastHeard returns when a connection that has just failed last worked.
func lastHeard(failure error) time.Time {
	s, _ := errors.AsType[silenceError](failure)
	return time.Now().Add(-time.Duration(s))
}

// keepAlive asks for a sign of life until ctx ends, and hangs up once there has been none for patience.
func keepAlive(ctx context.Context, patience time.Duration, ask func() error, disconnect context.CancelCauseFunc) {
	// A timer, since a write to a frozen link blocks whatever its context says.
	watchdog := time.AfterFunc(patience, func() { disconnect(silenceError(patience)) })
	defer watchdog.Stop()
	for wake.Sleep(ctx, patience/3) == nil {
		if err := ask(); err != nil {
			disconnect(err)
		}
		watchdog.Reset(patience)
	}
}
