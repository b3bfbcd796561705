//go:build unix

package app

import (
	"encoding/json"
	"net/netip"
	"os"
	"strings"
	"testing"

	"agentdeck/app/client"
	"agentdeck/app/paths"
	"agentdeck/app/server"
	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func TestConnectShowsAndPressesAFarDeckAndReconnects(t *testing.T) {
	u, far := newUser(t), anotherUser(t)
	agent := far.StandIn(providertest.Options{})
	daemon := far.Daemon()
	file := far.StatePath("bridge.json")
	var bridge server.BridgeFile
	data, err := os.ReadFile(file)
	u.Must(err)
	u.Must(json.Unmarshal(data, &bridge))
	port := bridge.Address[strings.LastIndex(bridge.Address, ":")+1:]

	u.Refused("AGENTDECK_TOKEN", "connect", port)
	u.Env = append(u.Env, "AGENTDECK_TOKEN=wrong")
	u.Refused("refuses the token", "connect", port)
	app := u.Spawn("connect", "localhost:"+port, "--token-file", file)
	logs := func(line string) {
		u.Wait(line, func() bool { return strings.Contains(app.Printed(), line) })
	}
	logs("claude-1@remote IDLE")

	window := client.New(paths.Of(u.Home).Tunnel(netip.MustParseAddrPort("127.0.0.1:" + port).Port()))
	press := func(b deck.Button, motions ...deck.Motion) deck.Status {
		for _, motion := range motions {
			u.Must(window.Press(t.Context(), deck.Edge{Button: b, Motion: motion}))
		}
		status, err := client.Status(t.Context(), client.New(paths.Of(far.Home)))
		u.Must(err)
		return status
	}
	u.Wait("the menu", func() bool { return press(3, deck.Tap).Page == deck.PageActions })
	if page := press(4, deck.Down, deck.Cancel).Page; page != deck.PageActions {
		t.Errorf("a cancelled Back led to %s", page)
	}
	u.Wait("the same picture", func() bool {
		ours, _ := client.View(t.Context(), window)
		theirs, err := client.View(t.Context(), client.New(paths.Of(far.Home)))
		return err == nil && ours.Frame == theirs.Frame
	})

	daemon.Kill()
	logs("claude-1@remote OFFLINE")
	agent.Set(session.NeedsInput)
	far.Write(".config/agentdeck/config.toml", []byte("[bridge]\nport = "+port))
	far.Daemon()
	logs("claude-1@remote NEEDS INPUT")
	far.attach(agent.Pane)
	far.Wait("a click to focus it", func() bool {
		_, _ = window.Do(t.Context(), session.Intent{Op: session.OpFocus, Target: "claude-1@remote"}) // a new page drops presses
		return strings.Contains(far.Run("status", "--json"), `"hushed":true`)
	})
	_, err = window.Do(t.Context(), session.Prefer("scale", 5))
	u.Must(err)
	if strings.Contains(app.Printed(), bridge.Token) {
		t.Error("it printed the token")
	}

	u.prints("This is agentdeck connect, which shows the deck at 127.0.0.1:"+port, "status")
	u.prints("claude-1@remote", "status")
	u.Daemon()
	u.prints("No agents", "status")
	u.prints("connect is still running", "quit")
	u.Run("quit")
	u.Must(app.Wait())
	u.Refused("not running", "status")
	far.Sees("claude-1:needs_input")
}
