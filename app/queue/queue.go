// Package queue holds the prompts that wait for a session's turn to end, and sends each at most once.
package queue

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"agentdeck/app/sessionlock"
	"agentdeck/core/coordinator"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/provider"
)

// Sender gives prompts to agents: real ones, or the demo's.
type Sender interface {
	CheckPrompt(s *session.Session, text string) error
	Send(ctx context.Context, s *session.Session, state func() session.State, text string) error
}

// Options say what a [Queue] works with.
type Options struct {
	// Dir holds a file for each prompt.
	Dir    string
	Deck   *coordinator.Coordinator
	Locks  *sessionlock.Locks
	Sender Sender
	// ContinueText returns the clean text that Continue sends.
	ContinueText func() string
}

// Queue has the prompts of all sessions. It is safe for concurrent use.
// Unless a method says otherwise, whoever passes it a session holds that session's lock.
type Queue struct {
	deck         *coordinator.Coordinator
	locks        *sessionlock.Locks
	sender       Sender
	continueText func() string
	outbox       *outbox
	changed      wake.Signal // has Run look at the queues again

	mu       sync.Mutex // guards progress
	progress map[session.Key]progress
}

// New returns a queue with the prompts that the last run left.
func New(o Options) *Queue {
	outbox, unreadable := openOutbox(o.Dir)
	o.Deck.SetProblem("queue", unreadable)
	return &Queue{
		deck:         o.Deck,
		locks:        o.Locks,
		sender:       o.Sender,
		continueText: o.ContinueText,
		outbox:       outbox,
		changed:      wake.NewSignal(),
		progress:     map[session.Key]progress{},
	}
}

// Continue sends its text to a session at rest, and queues it once for one that runs.
// Once it is sent, any earlier Continue and the unconfirmed prompts are forgotten.
func (q *Queue) Continue(ctx context.Context, s *session.Session) (session.Result, error) {
	defer q.refresh(s)
	if err := s.Check(session.OpContinue); err != nil {
		return session.Result{}, err
	}
	text := q.continueText()
	if err := q.sender.CheckPrompt(s, text); err != nil {
		return session.Result{}, err
	}
	_, unconfirmed := q.outbox.of(s.Key)
	earlier := q.outbox.continues(s.Key)
	if s.State == session.Running && len(earlier) > 0 {
		return session.Result{Message: message.New("already_queued", "Already QUEUED")}, nil
	}
	p, err := q.outbox.add(s, contents{Continue: true, Text: text})
	if err != nil {
		return session.Result{}, err
	}
	if s.State == session.Running {
		return session.Result{Message: message.New("queued", "QUEUED")}, nil
	}
	err = q.send(ctx, s, p)
	if errors.Is(err, provider.ErrUntouched) {
		return session.Result{}, errors.Join(err, q.outbox.remove(p))
	}
	if err != nil { // also if it could not be marked as sent, so that it is not left in the queue
		return session.Result{}, errors.Join(err, q.outbox.remove(append(earlier, p)...))
	}
	err = q.outbox.remove(append(earlier, unconfirmed...)...)
	return session.Result{Message: message.New("sent", "Sent")}, err
}

// Add puts a prompt at the end of the session's queue. If the session is at rest, the queue's first goes at once.
func (q *Queue) Add(ctx context.Context, s *session.Session, text string) (session.Result, error) {
	defer q.refresh(s)
	if err := s.Check(session.OpQueue); err != nil {
		return session.Result{}, err
	}
	text, err := session.CleanPrompt(text)
	if err != nil {
		return session.Result{}, err
	}
	if err := q.sender.CheckPrompt(s, text); err != nil {
		return session.Result{}, err
	}
	if _, err := q.outbox.add(s, contents{Text: text}); err != nil {
		return session.Result{}, err
	}
	err = q.sendIfDue(ctx, s)
	if errors.Is(err, provider.ErrUntouched) {
		return session.Result{Message: message.New("queued_and_held", "QUEUED; it waits because {obstacle}", q.obstacleOf(s.Key))}, nil
	}
	if err != nil {
		return session.Result{}, err
	}
	queued, _ := q.outbox.of(s.Key)
	if len(queued) == 0 {
		return session.Result{Message: message.New("sent", "Sent")}, nil
	}
	return session.Result{Message: message.New("queued", "QUEUED")}, nil
}

// Clear forgets the session's prompts, queued and unconfirmed.
func (q *Queue) Clear(s *session.Session) (session.Result, error) {
	n, err := q.Drop(s)
	return session.Result{Message: message.New("cleared", "Cleared {prompts}", PromptCount(n))}, err
}

// Drop is like [Queue.Clear], but returns how many prompts that was.
func (q *Queue) Drop(s *session.Session) (int, error) {
	defer q.refresh(s)
	queued, unconfirmed := q.outbox.of(s.Key)
	all := slices.Concat(queued, unconfirmed)
	return len(all), q.outbox.remove(all...)
}

// Remove takes the session's lock, and forgets the prompt that [Queue.Prompts] listed at a time.
func (q *Queue) Remove(ctx context.Context, id string, at time.Time) error {
	return q.locks.With(ctx, id, func(s *session.Session) error {
		defer q.refresh(s)
		queued, unconfirmed := q.outbox.of(s.Key)
		for _, p := range append(queued, unconfirmed...) {
			if p.at == at.UnixNano() {
				return q.outbox.remove(p)
			}
		}
		return message.New("prompt_gone", "that prompt has been sent or removed meanwhile")
	})
}

// DropContinue takes back a queued Continue.
func (q *Queue) DropContinue(s *session.Session) error {
	defer q.refresh(s)
	return q.outbox.remove(q.outbox.continues(s.Key)...)
}

// Withdraw takes back the queued prompts that start with prefix.
func (q *Queue) Withdraw(s *session.Session, prefix string) error {
	defer q.refresh(s)
	queued, _ := q.outbox.of(s.Key)
	matching := slices.DeleteFunc(queued, func(p prompt) bool { return !strings.HasPrefix(p.Text, prefix) })
	return q.outbox.remove(matching...)
}

// Suspend leaves a session's prompts as they are, whatever becomes of the session, until resume is called.
func (q *Queue) Suspend(s *session.Session) (resume func()) {
	q.setBusy(s.Key)
	return func() { q.clearBusy(s.Key, nil) }
}

// Move puts a session's queued prompts at the end of another's queue. Unconfirmed ones stay, since they may have arrived.
func (q *Queue) Move(from *session.Session, toID string) (session.Result, error) {
	defer q.refresh(from)
	to, err := q.deck.Session(toID)
	if err != nil {
		return session.Result{}, err
	}
	if to.Host != session.Local || to.Key == from.Key {
		return session.Result{}, message.New("move_needs_local_session",
			"the prompts of {session} can only move to another session on its machine", from.ID)
	}
	if err := to.Check(session.OpQueue); err != nil {
		return session.Result{}, err
	}
	moved, err := q.moveAll(from.Key, to)
	if err != nil {
		return session.Result{}, message.New("moved_some", "moved {prompts}, and the rest stay: {cause}", PromptCount(moved), err)
	}
	return session.Result{Message: message.New("moved", "Moved {prompts} to {session}", PromptCount(moved), to.ID)}, nil
}

// moveAll moves the queued prompts in their order, and stops at the first that fails.
func (q *Queue) moveAll(from session.Key, to *session.Session) (moved int, _ error) {
	defer q.publish(to)
	queued, _ := q.outbox.of(from)
	for i, p := range queued {
		if err := q.moveOne(p, to); err != nil {
			return i, err
		}
	}
	return len(queued), nil
}

func (q *Queue) moveOne(p prompt, to *session.Session) error {
	if err := q.sender.CheckPrompt(to, p.Text); err != nil {
		return err
	}
	if _, err := q.outbox.add(to, p.contents); err != nil {
		return err
	}
	return q.outbox.remove(p)
}

// Prompts returns what is held for a session: first the unconfirmed, then the queue in order. It needs no lock.
func (q *Queue) Prompts(id string) ([]session.Prompt, error) {
	s, err := q.deck.Session(id)
	if err != nil {
		return nil, err
	}
	own, host := session.SplitID(id)
	if host != "" {
		return nil, message.New("prompts_stay_on_host", "its prompts stay on {host}; run there: agentdeck queue {session}", host, own)
	}
	queued, unconfirmed := q.outbox.of(s.Key)
	prompts := []session.Prompt{}
	for _, p := range append(unconfirmed, queued...) {
		prompts = append(prompts, session.Prompt{Text: p.Text, At: time.Unix(0, p.at), Unconfirmed: p.sent})
	}
	if len(queued) > 0 {
		prompts[len(unconfirmed)].Obstacle = q.progressOf(s.Key).obstacle
	}
	return prompts, nil
}

// Restore writes each prompt again whose file has been deleted, and reports whether there was one.
func (q *Queue) Restore() (missing bool, _ error) { return q.outbox.restore() }

// PromptCount words a number of prompts, as in "3 prompts".
func PromptCount(n int) message.Message {
	if n == 1 {
		return message.New("one_prompt", "1 prompt")
	}
	return message.New("prompts", "{count} prompts", n)
}
