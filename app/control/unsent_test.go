package control

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/core/coordinator"
	"agentdeck/core/session"
)

// No process has these keys, so all count as ended.
var (
	inTerminal = session.Key{Host: session.Local, PID: 1 << 30, Start: 1}
	inDaemon   = session.Key{Host: session.Local, PID: 1<<30 + 1, Start: 1, Thread: "work"}
)

// queues is a router on a coordinator, whose agents take every prompt.
type queues struct {
	Agents
	t    *testing.T
	deck *coordinator.Coordinator

	mu   sync.Mutex // guards sent
	sent []string
}

func newQueues(t *testing.T) *queues {
	router := &Router{}
	q := &queues{t: t, deck: coordinator.New(coordinator.Memory{}, router.Act)}
	router.Attach(q.deck, q, t.TempDir())
	go q.deck.Run(t.Context())
	go router.Run(t.Context())
	return q
}

func (*queues) CheckPrompt(*session.Session, string) error { return nil }

func (q *queues) Send(_ context.Context, s *session.Session, _ func() session.State, text string) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.sent = append(q.sent, s.ID+" "+text)
	q.deck.Post(session.Update{Key: s.Key, Claims: claimOf(session.Running)})
	return nil
}

func claimOf(state session.State) []session.Claim {
	return []session.Claim{{Source: session.Report, States: session.SetOf(state), At: time.Now()}}
}

// post sends an update, and lets a second pass.
func (q *queues) post(u session.Update) {
	q.deck.Post(u)
	time.Sleep(time.Second)
}

func (q *queues) list(key session.Key, conversation string) {
	q.post(session.Update{
		Key:    key,
		Place:  &session.Place{Provider: "cli", Seen: time.Now()},
		Facts:  &session.Facts{Conversation: conversation, Channel: true},
		Claims: claimOf(session.Running),
	})
}

func (q *queues) add(id, text string) {
	q.t.Helper()
	if _, err := q.deck.Do(q.t.Context(), session.Intent{Op: session.OpQueue, Target: id, Text: text}); err != nil {
		q.t.Fatal(err)
	}
	time.Sleep(time.Second)
}

func (q *queues) wantSent(want ...string) {
	q.t.Helper()
	q.mu.Lock()
	defer q.mu.Unlock()
	if !slices.Equal(q.sent, want) {
		q.t.Errorf("sent %q, want %q", q.sent, want)
	}
}

func TestAQueueFollowsItsConversationOutOfATerminalAndIntoOne(t *testing.T) {
	for name, keys := range map[string][2]session.Key{"out": {inTerminal, inDaemon}, "in": {inDaemon, inTerminal}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				q := newQueues(t)
				q.list(keys[0], "work")
				q.add("cli-1", "first")
				q.add("cli-1", "second")
				q.post(session.Update{Key: keys[0], Gone: true})
				q.list(keys[1], "work")
				time.Sleep(2 * foundWithin)
				if status := q.deck.Status(); len(status.Sessions) != 1 || status.Sessions[0].Queued != 2 || len(status.Alerts) > 0 {
					t.Fatalf("the sessions are %+v, and the alerts %v", status.Sessions, status.Alerts)
				}
				q.wantSent()
				q.post(session.Update{Key: keys[1], Claims: claimOf(session.Done)})
				q.wantSent("cli-2 first")
			})
		})
	}
}

func TestAQueueWhoseConversationDoesNotGoOnIsKeptForThePerson(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueues(t)
		q.list(inTerminal, "other work")
		q.list(inDaemon, "work")
		q.add("cli-1", "first")
		q.post(session.Update{Key: inTerminal, Gone: true})
		q.post(session.Update{Key: inDaemon, Claims: claimOf(session.Done)})
		time.Sleep(2 * foundWithin)
		status := q.deck.Status()
		if s := status.Find("cli-1"); s == nil || !s.Ended || s.State != session.Error || s.Queued != 1 {
			t.Errorf("the sessions are %+v", status.Sessions)
		}
		q.wantSent()
	})
}
