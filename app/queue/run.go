package queue

import (
	"context"
	"sync"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/core/wake"
)

// retryAfter is how soon a prompt that met an obstacle is tried again. No event says that a draft has gone.
const retryAfter = time.Second

// progress is how the delivery to one session stands.
type progress struct {
	// delivering is set while Run has a delivery under way, or waits after one that failed.
	delivering bool
	// busy is set during a send or a Close, whose outcome is not known yet.
	busy bool
	// obstacle is why the last try sent nothing, or nil.
	obstacle *message.Message
}

// Run sends each prompt when its time comes, until ctx ends.
func (q *Queue) Run(ctx context.Context) {
	var group sync.WaitGroup
	defer group.Wait()
	group.Go(func() {
		for range q.deck.Follow(ctx) {
			q.changed.Notify()
		}
	})
	started := time.After(foundWithin)
	allFound := false
	followed := conversations{}
	var reset <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-q.changed:
		case <-reset:
		case <-started:
			allFound = true
		}
		reset = q.nextReset(time.Now()) // before the prompts are judged, so that no reset falls between the two
		sessions := q.deck.Status().Sessions
		q.followConversations(followed, sessions)
		q.followRestarts(sessions)
		q.keepUnsent(sessions, followed, allFound)
		if allFound { // at the start, a session may pass through other states while its records are read
			q.dropOvertaken(sessions)
		}
		for i := range sessions {
			q.deliverIfDue(ctx, &group, &sessions[i])
		}
	}
}

// deliverIfDue publishes the session's queue, and starts a delivery if one is due and none is under way.
func (q *Queue) deliverIfDue(ctx context.Context, group *sync.WaitGroup, s *session.Session) {
	if s.Host != session.Local {
		return
	}
	due := q.publish(s)
	if !due || q.progressOf(s.Key).delivering {
		return
	}
	q.updateProgress(s.Key, func(p *progress) { p.delivering = true })
	group.Go(func() {
		defer q.updateProgress(s.Key, func(p *progress) { p.delivering = false })
		err := q.locks.With(ctx, s.ID, func(current *session.Session) error {
			defer q.refresh(current)
			return q.sendIfDue(ctx, current)
		})
		if err != nil { // the status tells of it
			_ = wake.Sleep(ctx, retryAfter)
		}
	})
}

// publish has the session show what is held for it, and reports whether a prompt is due.
func (q *Queue) publish(s *session.Session) bool {
	q.mu.Lock() // so that no send begins or ends between the readings
	defer q.mu.Unlock()
	p := q.progress[s.Key]
	if p.busy {
		return false
	}
	queued, unconfirmed := q.outbox.of(s.Key)
	due, whyWait := schedule(s, queued, unconfirmed)
	if due && p.obstacle != nil {
		whyWait = p.obstacle.Text
	}
	counts := session.Outbox{Queued: len(queued), Waits: whyWait, Unconfirmed: len(unconfirmed)}
	if waiting, ok := atReset(queued); ok {
		counts.ContinueAt = time.Unix(waiting.NotBefore, 0)
	}
	if counts != s.Outbox {
		q.deck.Post(session.Update{Key: s.Key, Outbox: &counts})
	}
	return due
}

// refresh publishes a change at once, so that a status that is asked for next agrees with the result.
func (q *Queue) refresh(s *session.Session) {
	defer q.changed.Notify()
	current := q.deck.Current(s)
	if current != nil {
		q.publish(current)
		q.deck.Flush()
	}
}

func (q *Queue) progressOf(key session.Key) progress {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.progress[key]
}

// obstacleOf says why the last try sent nothing.
func (q *Queue) obstacleOf(key session.Key) message.Message {
	obstacle := q.progressOf(key).obstacle
	if obstacle == nil {
		return message.Message{}
	}
	return *obstacle
}

func (q *Queue) updateProgress(key session.Key, edit func(*progress)) {
	q.mu.Lock()
	defer q.mu.Unlock()
	p := q.progress[key]
	edit(&p)
	q.progress[key] = p
	if p == (progress{}) {
		delete(q.progress, key)
	}
	q.changed.Notify()
}

func (q *Queue) setBusy(key session.Key) {
	q.updateProgress(key, func(p *progress) { p.busy = true })
}

func (q *Queue) clearBusy(key session.Key, obstacle error) {
	q.updateProgress(key, func(p *progress) {
		p.busy = false
		p.obstacle = nil
		if obstacle != nil {
			p.obstacle = new(message.Of(obstacle))
		}
	})
}
