package cli

import (
	"context"
	"testing"
	"time"

	"agentdeck/app/api"
	"agentdeck/app/paths"
	"agentdeck/core/coordinator"
)

func TestASlowOperationOnALiveAppCompletes(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	door, err := paths.Of(home).Control().Listen()
	if err != nil {
		t.Fatal(err)
	}
	defer door.Release()
	slow := api.AllowsAuto.Handle(func(context.Context, api.None) (bool, error) {
		time.Sleep(2*pingEvery + pingWithin)
		return true, nil
	})
	server := api.Server{Deck: coordinator.New(coordinator.Memory{}, nil), Methods: []api.Handler{slow}}
	go server.Serve(t.Context(), door)
	if done, err := api.AllowsAuto.Call(t.Context(), new(client), api.None{}); !done || err != nil {
		t.Errorf("got %v, %v", done, err)
	}
}
