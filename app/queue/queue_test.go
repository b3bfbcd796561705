package queue

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/app/sessionlock"
	"agentdeck/core/coordinator"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// No process has these keys, so all count as ended.
var (
	inTerminal = session.Key{Host: session.Local, PID: 1 << 30, Start: 1}
	inDaemon   = session.Key{Host: session.Local, PID: 1<<30 + 1, Start: 1, Thread: "work"}
)

// rig is a queue on a real coordinator, and the agents that it sends to.
type rig struct {
	t     *testing.T
	dir   string
	deck  *coordinator.Coordinator
	locks *sessionlock.Locks
	queue *Queue

	mu      sync.Mutex // guards the rest
	sent    []string
	refusal error // what a send fails with
	deaf    bool  // a prompt starts no turn
}

func newRig(t *testing.T) *rig {
	q := &rig{t: t, dir: t.TempDir(), deck: coordinator.New(coordinator.Memory{}, nil)}
	q.locks = sessionlock.New(q.deck.Session)
	q.queue = q.open()
	go q.deck.Run(t.Context())
	go q.queue.Run(t.Context())
	return q
}

func (q *rig) open() *Queue {
	return New(Options{Dir: q.dir, Deck: q.deck, Locks: q.locks, Sender: q, ContinueText: func() string { return "go on" }})
}

func (*rig) CheckPrompt(*session.Session, string) error { return nil }

func (q *rig) Send(_ context.Context, s *session.Session, _ func() session.State, text string) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.refusal != nil {
		return q.refusal
	}
	q.sent = append(q.sent, s.ID+" "+text)
	if !q.deaf {
		q.deck.Post(session.Update{Key: s.Key, Claims: claimOf(session.Running)})
	}
	return nil
}

func (q *rig) behave(refusal error, deaf bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.refusal = refusal
	q.deaf = deaf
}

func claimOf(state session.State) []session.Claim {
	return []session.Claim{{Source: session.Report, States: session.SetOf(state), At: time.Now()}}
}

// post sends an update, and lets a second pass.
func (q *rig) post(u session.Update) {
	q.deck.Post(u)
	passSecond()
}

// passSecond lets a second pass, and a retry that is due at its end finish.
func passSecond() {
	time.Sleep(time.Second)
	synctest.Wait()
}

func (q *rig) enter(state session.State) {
	q.post(session.Update{Key: inTerminal, Claims: claimOf(state)})
}

// list adds a running session.
func (q *rig) list(key session.Key, conversation string) {
	q.post(session.Update{
		Key:    key,
		Place:  &session.Place{Provider: "cli", Seen: time.Now()},
		Facts:  &session.Facts{Conversation: conversation, Channel: true},
		Claims: claimOf(session.Running),
	})
}

// do runs an operation under the session's lock, checks how its result or error starts, and lets a second pass.
func (q *rig) do(id, want string, op func(context.Context, *session.Session) (session.Result, error)) {
	q.t.Helper()
	var result session.Result
	err := q.locks.With(q.t.Context(), id, func(s *session.Session) (err error) {
		result, err = op(q.t.Context(), s)
		return err
	})
	got := fmt.Sprint(result.Message)
	if err != nil {
		got = err.Error()
	}
	if !strings.HasPrefix(got, want) {
		q.t.Fatalf("got %q, want %q", got, want)
	}
	passSecond()
}

func (q *rig) adding(text string) func(context.Context, *session.Session) (session.Result, error) {
	return func(ctx context.Context, s *session.Session) (session.Result, error) {
		return q.queue.Add(ctx, s, text)
	}
}

func (q *rig) add(id, text string) {
	q.t.Helper()
	q.do(id, "QUEUED", q.adding(text))
}

func (q *rig) wantSent(want ...string) {
	q.t.Helper()
	q.mu.Lock()
	defer q.mu.Unlock()
	if !slices.Equal(q.sent, want) {
		q.t.Errorf("sent %q, want %q", q.sent, want)
	}
}

func (q *rig) wantHeld(id string, want session.Outbox) {
	q.t.Helper()
	s, err := q.deck.Session(id)
	if err != nil || s.Outbox != want {
		q.t.Errorf("%s is %+v, %v; want it to hold %+v", id, s, err, want)
	}
}

// withSession runs a test on a fake clock, with cli-1 running.
func withSession(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		q := newRig(t)
		q.list(inTerminal, "work")
		test(q)
	})
}

func TestPromptsGoInOrderOneForEachTurn(t *testing.T) {
	withSession(t, func(q *rig) {
		q.add("cli-1", "first")
		q.add("cli-1", "second")
		q.enter(session.NeedsApproval)
		q.wantSent()
		q.enter(session.Done)
		q.wantSent("cli-1 first")
		q.wantHeld("cli-1", session.Outbox{Queued: 1})
		q.enter(session.Done)
		q.wantSent("cli-1 first", "cli-1 second")
		if files, _ := os.ReadDir(q.dir); len(files) > 0 {
			q.t.Errorf("%d prompts are left on disk", len(files))
		}
	})
}

func TestContinueIsQueuedOnceAndNeverAnswersADialog(t *testing.T) {
	withSession(t, func(q *rig) {
		q.do("cli-1", "QUEUED", q.queue.Continue)
		q.do("cli-1", "Already QUEUED", q.queue.Continue)
		q.enter(session.NeedsInput)
		q.do("cli-1", "cli-1 waits for your answer", q.queue.Continue)
		q.enter(session.Done)
		q.enter(session.Done)
		q.wantSent("cli-1 go on")
		q.do("cli-1", "Sent", q.queue.Continue)
	})
}

func TestAPromptThatMeetsAnObstacleSaysSoAndGoesWhenThatHas(t *testing.T) {
	withSession(t, func(q *rig) {
		q.enter(session.Done)
		draft := provider.Untouched(message.New("prompt_has_draft", "a draft"))
		q.behave(draft, false)
		q.do("cli-1", "QUEUED; it waits because a draft", q.adding("first"))
		q.wantHeld("cli-1", session.Outbox{Queued: 1, Waits: draft.Error()})
		if held, _ := q.queue.Prompts("cli-1"); held[0].Obstacle.Code != "prompt_has_draft" {
			t.Errorf("the obstacle has lost its code, by which it is translated: %+v", held[0].Obstacle)
		}
		q.behave(nil, false)
		time.Sleep(2 * retryAfter)
		q.wantSent("cli-1 first")
	})
}

func TestAPromptThatMayHaveArrivedIsNeverSentAgain(t *testing.T) {
	for _, failure := range []error{nil, errors.New("the pane went away")} {
		withSession(t, func(q *rig) {
			q.enter(session.Done)
			q.behave(failure, true)
			q.do("cli-1", "send to cli-1 unconfirmed", q.adding("first"))
			q.behave(nil, false)
			q.enter(session.Done)
			time.Sleep(time.Hour)
			q.wantHeld("cli-1", session.Outbox{Unconfirmed: 1})
		})
	}
}

func TestPromptsMoveInOrderAndClearForgetsThem(t *testing.T) {
	withSession(t, func(q *rig) {
		q.list(inDaemon, "other work")
		q.add("cli-2", "own")
		q.add("cli-1", "first")
		q.add("cli-1", "second")
		q.do("cli-1", "Moved 2 prompts to cli-2", func(_ context.Context, s *session.Session) (session.Result, error) {
			return q.queue.Move(s, "cli-2")
		})
		prompts, err := q.queue.Prompts("cli-2")
		if err != nil || len(prompts) != 3 || prompts[0].Text != "own" || prompts[2].Text != "second" {
			q.t.Errorf("cli-2 has %+v, %v", prompts, err)
		}
		q.wantHeld("cli-1", session.Outbox{})
		q.do("cli-2", "Cleared 3 prompts", func(_ context.Context, s *session.Session) (session.Result, error) { return q.queue.Clear(s) })
		q.wantHeld("cli-2", session.Outbox{})
	})
}

func TestTheNextRunHasThePromptsAndNamesADamagedFile(t *testing.T) {
	withSession(t, func(q *rig) {
		q.add("cli-1", "first")
		if err := os.WriteFile(filepath.Join(q.dir, "7"+queuedExt), []byte("{"), 0o600); err != nil {
			q.t.Fatal(err)
		}
		prompts, err := q.open().Prompts("cli-1")
		if err != nil || len(prompts) != 1 || prompts[0].Text != "first" {
			q.t.Errorf("it has %+v, %v", prompts, err)
		}
		q.deck.Flush()
		if problems := fmt.Sprint(q.deck.Status().Problems); !strings.Contains(problems, "7.queued is damaged") {
			q.t.Errorf("the problems are %s", problems)
		}
	})
}

func TestOnePromptCanBeRemoved(t *testing.T) {
	withSession(t, func(q *rig) {
		q.add("cli-1", "one")
		q.add("cli-1", "two")
		prompts, _ := q.queue.Prompts("cli-1")
		first := q.queue.Remove(q.t.Context(), "cli-1", prompts[0].At)
		again := q.queue.Remove(q.t.Context(), "cli-1", prompts[0].At)
		if left, _ := q.queue.Prompts("cli-1"); first != nil || again == nil || len(left) != 1 || left[0].Text != "two" {
			q.t.Errorf("got %v, then %v, and %+v is left", first, again, left)
		}
	})
}
