package apptest

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strings"

	"agentdeck/app/client"
	"agentdeck/app/paths"
	"agentdeck/app/server"
	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/testwait"
)

// Daemon starts `agentdeck daemon`, and waits until it answers.
func (r *Rig) Daemon() *Process {
	r.T.Helper()
	return r.StartApp("daemon")
}

// StartApp starts a command that runs the coordinator, and waits until that answers.
func (r *Rig) StartApp(args ...string) *Process {
	r.T.Helper()
	app := r.Spawn(args...)
	r.T.Cleanup(func() {
		if r.T.Failed() {
			log, _ := os.ReadFile(r.StatePath("agentdeck.log")) // there may be none
			r.T.Logf("agentdeck logged:\n%s", log)
		}
	})
	r.Wait("agentdeck to answer", func() bool {
		if !app.Running() {
			r.T.Fatalf("agentdeck ended: %v", app.Wait())
		}
		_, err := r.askStatus()
		return err == nil
	})
	return app
}

// askStatus asks the control socket itself, since a process for each try is slow under the race detector.
func (r *Rig) askStatus() (deck.Status, error) {
	ctx, cancel := context.WithTimeout(context.Background(), testwait.Timeout)
	defer cancel()
	conn, err := paths.Of(r.Home).Control().Dial(ctx)
	if err != nil {
		return deck.Status{}, err
	}
	defer conn.Close()
	return client.Status(ctx, client.NewConn(conn))
}

// Status returns what `agentdeck status --json` prints.
func (r *Rig) Status() deck.Status {
	r.T.Helper()
	var status protocol.Status
	r.Must(json.Unmarshal([]byte(r.Run("status", "--json")), &status))
	return status.Domain()
}

// Await waits for a status that is ok, and returns it.
func (r *Rig) Await(what string, ok func(deck.Status) bool) deck.Status {
	r.T.Helper()
	var status deck.Status
	var err error
	found := testwait.Eventually(func() bool {
		status, err = r.askStatus()
		return err == nil && ok(status)
	})
	if !found {
		last, _ := json.Marshal(protocol.StatusOf(status))
		r.T.Fatalf("gave up waiting for %s; the last status was %s (%v)", what, last, err)
	}
	return status
}

// AwaitState waits for a session to be in a state.
func (r *Rig) AwaitState(id string, state session.State) {
	r.T.Helper()
	r.Await(id+" to be "+state.String(), func(status deck.Status) bool {
		s := status.Find(id)
		return s != nil && s.State == state
	})
}

// Sees waits until the sessions are as want says, such as "claude-1:idle robo-1:running".
func (r *Rig) Sees(want string) deck.Status {
	r.T.Helper()
	return r.Await(want, func(status deck.Status) bool {
		var got []string
		for _, s := range status.Sessions {
			got = append(got, fmt.Sprint(s.ID, ":", s.State))
		}
		return strings.Join(got, " ") == want
	})
}

// DialBridge connects to the Bridge until the test ends, and returns what bridge.json says of it.
func (r *Rig) DialBridge() (net.Conn, server.BridgeFile) {
	r.T.Helper()
	text, err := os.ReadFile(r.StatePath("bridge.json"))
	r.Must(err)
	var bridge server.BridgeFile
	r.Must(json.Unmarshal(text, &bridge))
	conn, err := net.Dial("tcp", bridge.Address)
	r.Must(err)
	r.T.Cleanup(func() { conn.Close() })
	return conn, bridge
}
