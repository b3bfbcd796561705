package control

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/app/queue"
	"agentdeck/app/sessionlock"
	"agentdeck/core/coordinator"
	"agentdeck/core/session"
)

// agentKey is no process's.
var agentKey = session.Key{Host: session.Local, PID: 1 << 30, Start: 1}

// agent is one running session on a real coordinator and queue.
type agent struct {
	t       *testing.T
	deck    *coordinator.Coordinator
	queue   *queue.Queue
	control *Controller
	// reactions are the states that it enters, one at each interrupt. With none left, it does not react.
	reactions []session.State
	closeErr  error
	calls     []string
}

func withAgent(t *testing.T, reactions []session.State, test func(*agent)) {
	synctest.Test(t, func(t *testing.T) {
		a := &agent{t: t, deck: coordinator.New(coordinator.Memory{}, nil), reactions: reactions}
		a.queue = queue.New(queue.Options{
			Dir: t.TempDir(), Deck: a.deck, Locks: sessionlock.New(a.deck.Session), Sender: a,
			ContinueText: func() string { return "go on" },
		})
		a.control = New(a.deck, a, a.queue)
		go a.deck.Run(t.Context())
		can := []session.Op{session.OpContinue, session.OpInterrupt, session.OpQueue, session.OpClose}
		a.deck.Post(session.Update{Key: agentKey, Place: &session.Place{Provider: "a", Can: can}})
		a.enter(session.Running)
		test(a)
	})
}

func (a *agent) enter(state session.State) {
	time.Sleep(time.Millisecond)
	a.deck.Post(session.Update{
		Key:    agentKey,
		Facts:  &session.Facts{TurnStart: time.Now()},
		Claims: []session.Claim{{States: session.SetOf(state), At: time.Now()}},
	})
	a.deck.Flush()
}

func (*agent) CheckPrompt(*session.Session, string) error { return nil }

func (*agent) Send(context.Context, *session.Session, func() session.State, string) error {
	return errors.ErrUnsupported
}

func (a *agent) Interrupt(context.Context, *session.Session, func() session.State) error {
	a.calls = append(a.calls, "interrupt")
	if len(a.reactions) > 0 {
		a.enter(a.reactions[0])
		a.reactions = a.reactions[1:]
	}
	return nil
}

func (a *agent) Close(ctx context.Context, _ *session.Session) error {
	a.calls = append(a.calls, "close")
	if err := errors.Join(ctx.Err(), a.closeErr); err != nil {
		return err
	}
	a.deck.Post(session.Update{Key: agentKey, Gone: true})
	return nil
}

// do checks the result or the error of an operation.
func (a *agent) do(ctx context.Context, op func(context.Context, *session.Session) (session.Result, error), want string) {
	a.t.Helper()
	s, err := a.deck.Session("a-1")
	if err != nil {
		a.t.Fatal(err)
	}
	result, err := op(ctx, s)
	got := fmt.Sprint(result.Message)
	if err != nil {
		got = err.Error()
	}
	if got != want {
		a.t.Errorf("got %q, want %q", got, want)
	}
}

func (a *agent) queueTwo() {
	a.do(a.t.Context(), a.queue.Continue, "QUEUED")
	a.do(a.t.Context(), func(ctx context.Context, s *session.Session) (session.Result, error) {
		return a.queue.Add(ctx, s, "next")
	}, "QUEUED")
}

func (a *agent) wantQueued(want int) {
	a.t.Helper()
	if s, err := a.deck.Session("a-1"); err != nil || s.Queued != want {
		a.t.Errorf("it is %+v, %v; want %d queued", s, err, want)
	}
}

func TestInterruptSaysWhatCameOfItAndTakesBackOnlyAContinue(t *testing.T) {
	for _, tc := range []struct {
		reactions          []session.State
		want               string
		interrupts, queued int
	}{
		{[]session.State{session.Idle}, "Interrupted", 1, 1},
		{[]session.State{session.Done}, "The turn had just ended", 1, 1},
		{[]session.State{session.Running, session.Running, session.Idle}, "Interrupted", 3, 1},
		{[]session.State{session.NeedsInput}, "a-1 was told to stop, but waits for your answer", 1, 2},
		{nil, "a-1 was told to stop, but still runs", 1, 2},
		{slices.Repeat([]session.State{session.Running}, 9), "a-1 was told to stop, but still runs", maxTurnsStopped, 2},
	} {
		withAgent(t, tc.reactions, func(a *agent) {
			a.queueTwo()
			a.do(a.t.Context(), a.control.Interrupt, tc.want)
			a.wantQueued(tc.queued)
			if len(a.calls) != tc.interrupts {
				a.t.Errorf("%v: the calls were %v", tc.reactions, a.calls)
			}
		})
	}
}

func TestInterruptSendsNothingToADialogOrAnAgentAtRest(t *testing.T) {
	withAgent(t, nil, func(a *agent) {
		a.enter(session.NeedsApproval)
		a.do(a.t.Context(), a.control.Interrupt, "a-1 waits for your answer; go to its terminal")
		a.enter(session.Done)
		a.do(a.t.Context(), a.control.Interrupt, "a-1 is not running")
		if len(a.calls) > 0 {
			a.t.Errorf("the calls were %v", a.calls)
		}
	})
}

func TestCloseStopsTheTurnFirstAndOutlastsItsCaller(t *testing.T) {
	withAgent(t, []session.State{session.Idle}, func(a *agent) {
		a.queueTwo()
		ctx, cancel := context.WithCancel(a.t.Context())
		cancel()
		a.do(ctx, a.control.Close, "Closed; 2 prompts dropped")
		if !slices.Equal(a.calls, []string{"interrupt", "close"}) || len(a.deck.Status().Sessions) > 0 {
			a.t.Errorf("the calls were %v, and left %+v", a.calls, a.deck.Status().Sessions)
		}
	})
}

func TestACloseThatFailsKeepsTheSessionAndItsPrompts(t *testing.T) {
	withAgent(t, nil, func(a *agent) {
		a.queueTwo()
		a.closeErr = errors.New("not permitted")
		a.do(a.t.Context(), a.control.Close, "a-1 not closed: not permitted")
		a.wantQueued(2)
	})
}

func TestClosingAnEndedSessionSignalsNoProcess(t *testing.T) {
	withAgent(t, nil, func(a *agent) {
		a.deck.Post(session.Update{Key: agentKey, Gone: true, Died: true})
		a.deck.Flush()
		a.do(a.t.Context(), a.control.Close, "Closed")
		if len(a.calls) > 0 || len(a.deck.Status().Sessions) > 0 {
			a.t.Errorf("the calls were %v, and left %+v", a.calls, a.deck.Status().Sessions)
		}
	})
}
