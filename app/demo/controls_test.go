package demo_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/app/control"
	"agentdeck/app/demo"
	"agentdeck/app/queue"
	"agentdeck/app/sessionlock"
	"agentdeck/core/coordinator"
	"agentdeck/core/session"
)

func TestScriptedAgentsAnswerTheControls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		script := demo.New([]string{"a", "b", "c", "d"})
		deck := coordinator.New(coordinator.Memory{}, nil)
		locks := sessionlock.New(deck.Session)
		prompts := queue.New(queue.Options{Dir: t.TempDir(), Deck: deck, Locks: locks, Sender: script, ContinueText: func() string { return "continue" }})
		controller := control.New(deck, script, prompts)
		type operation = func(context.Context, *session.Session) (session.Result, error)
		add := func(ctx context.Context, s *session.Session) (session.Result, error) {
			return prompts.Add(ctx, s, "more")
		}
		do := func(op operation) (result session.Result, err error) {
			err = locks.With(t.Context(), "b-1", func(s *session.Session) error {
				result, err = op(t.Context(), s)
				return err
			})
			return result, err
		}
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		defer stop()
		running.Go(func() { deck.Run(ctx) })
		running.Go(func() { script.Run(ctx, deck) })
		running.Go(func() { prompts.Run(ctx) })

		for _, step := range []struct {
			op      operation
			message string
			then    time.Duration
			state   session.State
			queued  int
		}{
			{controller.Interrupt, "Interrupted", time.Second, session.Idle, 0},
			{prompts.Continue, "Sent", time.Second, session.Running, 0},
			{prompts.Continue, "QUEUED", time.Second, session.Running, 1},
			{add, "QUEUED", 20 * time.Second, session.Running, 1}, // the turn ends, and the next begins
		} {
			synctest.Wait()
			result, err := do(step.op)
			time.Sleep(step.then)
			if s, _ := deck.Session("b-1"); err != nil || result.Message.Text != step.message || s.State != step.state || s.Queued != step.queued {
				t.Fatalf("%+v gave %q, %v, and left %+v", step, result.Message, err, s)
			}
		}
		result, err := do(controller.Close)
		if s, _ := deck.Session("b-1"); err != nil || result.Message.Text != "Closed; 1 prompt dropped" || s != nil {
			t.Errorf("Close gave %q, %v, and left %+v", result.Message, err, s)
		}
	})
}

func TestAScriptedAgentHoldsAnApprovalAndHeedsItsAnswer(t *testing.T) {
	for option, want := range map[int]session.State{1: session.Running, 3: session.Idle} {
		synctest.Test(t, func(t *testing.T) {
			script := demo.New([]string{"a", "b", "c"})
			deck := coordinator.New(coordinator.Memory{}, nil)
			ctx, stop := context.WithCancel(t.Context())
			var running sync.WaitGroup
			defer running.Wait()
			defer stop()
			running.Go(func() { deck.Run(ctx) })
			deck.HoldFor(script.CLIs())
			running.Go(func() { script.Run(ctx, deck) })

			time.Sleep(30 * time.Second)
			peek, err := deck.Question("c-1")
			if err != nil || !peek.Held {
				t.Fatalf("got %+v, %v; want a held approval", peek, err)
			}
			if _, err := deck.Reply(session.Caller{Person: true}, session.Answer{Session: "c-1", Option: option, Fingerprint: peek.Fingerprint}); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Second)
			if s, _ := deck.Session("c-1"); s.State != want {
				t.Errorf("after option %d it is %s, want %s", option, s.State, want)
			}
		})
	}
}
