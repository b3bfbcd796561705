package demo_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/app/control"
	"agentdeck/app/demo"
	"agentdeck/core/coordinator"
	"agentdeck/core/session"
)

func TestScriptedAgentsAnswerTheControls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		script, router := demo.New([]string{"a", "b", "c", "d"}), new(control.Router)
		deck := coordinator.New(coordinator.Memory{}, script.Before(router.Act))
		router.Attach(deck, script, t.TempDir())
		router.SetContinue("continue")
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		defer stop()
		running.Go(func() { deck.Run(ctx) })
		running.Go(func() { script.Run(ctx, deck) })
		running.Go(func() { router.Run(ctx) })

		for _, step := range []struct {
			op      session.Op
			message string
			then    time.Duration
			state   session.State
			queued  int
		}{
			{session.OpInterrupt, "Interrupted", time.Second, session.Idle, 0},
			{session.OpContinue, "Sent", time.Second, session.Running, 0},
			{session.OpContinue, "QUEUED", time.Second, session.Running, 1},
			{session.OpQueue, "QUEUED", 20 * time.Second, session.Running, 1}, // the turn ends, and the next begins
		} {
			synctest.Wait()
			result, err := deck.Do(ctx, session.Intent{Op: step.op, Target: "b-1", Text: "more"})
			time.Sleep(step.then)
			if s, _ := deck.Session("b-1"); err != nil || result.Message != step.message || s.State != step.state || s.Queued != step.queued {
				t.Fatalf("%+v gave %q, %v, and left %+v", step, result.Message, err, s)
			}
		}
		result, err := deck.Do(ctx, session.Intent{Op: session.OpClose, Target: "b-1"})
		if s, _ := deck.Session("b-1"); err != nil || result.Message != "Closed; 1 prompt dropped" || s != nil {
			t.Errorf("Close gave %q, %v, and left %+v", result.Message, err, s)
		}
	})
}
