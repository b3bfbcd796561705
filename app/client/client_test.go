package client

import (
	"context"
	"testing"
	"time"

	"agentdeck/app/paths"
	"agentdeck/app/server"
	"agentdeck/core/coordinator"
	"agentdeck/core/protocol"
)

func TestASlowOperationOnALiveAppCompletes(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	listener, err := paths.Of(home).Control().Listen()
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Release()
	slow := server.Handle(protocol.AllowsAuto, func(context.Context, protocol.None) (bool, error) {
		time.Sleep(2*pingInterval + PingTimeout)
		return true, nil
	})
	go server.New(server.Only(protocol.OpStatus, protocol.AllowsAuto.Op), coordinator.New(coordinator.Memory{}, nil), slow).Serve(t.Context(), listener)
	if done, err := protocol.AllowsAuto.Call(t.Context(), New(paths.Of(home)), protocol.None{}); !done || err != nil {
		t.Errorf("got %v, %v", done, err)
	}
}
