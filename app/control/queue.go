package control

import (
	"context"
	"fmt"
	"sync"
	"time"

	"agentdeck/core/session"
)

const (
	// opDeliver is the queue's own intent, so that a delivery takes its turn with the person's.
	opDeliver session.Op = "deliver"
	// retryAfter is how soon a prompt that met an obstacle is tried again. No event says that a draft has gone.
	retryAfter = time.Second
)

// progress is how the delivery to one session stands.
type progress struct {
	// claimed is set while the queue has a delivery under way, or rests after one.
	claimed bool
	// busy is set during a send or a Close, whose outcome is not known yet.
	busy bool
	// obstacle is why the last try sent nothing.
	obstacle string
}

func (r *Router) progressOf(key session.Key) progress {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.progress[key]
}

func (r *Router) note(key session.Key, edit func(*progress)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	g := r.progress[key]
	edit(&g)
	if r.progress[key] = g; g == (progress{}) {
		delete(r.progress, key)
	}
	r.stir()
}

func (r *Router) stir() {
	select {
	case r.stirred <- struct{}{}:
	default:
	}
}

// Run delivers the queues until ctx ends.
func (r *Router) Run(ctx context.Context) {
	var group sync.WaitGroup
	defer group.Wait()
	r.deck.SetProblem("queue", r.unreadable)
	group.Go(func() {
		for range r.deck.Follow(ctx) {
			r.stir()
		}
	})
	settling := time.After(foundWithin)
	followed := conversations{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.stirred:
		case <-settling:
			settling = nil
		}
		sessions := r.deck.Status().Sessions
		r.followConversations(followed, sessions)
		r.keepUnsent(sessions, followed, settling == nil)
		for i := range sessions {
			if s := &sessions[i]; s.Host == session.Local && r.publish(s) && !r.progressOf(s.Key).claimed {
				r.note(s.Key, func(g *progress) { g.claimed = true })
				group.Go(func() { r.attempt(ctx, s) })
			}
		}
	}
}

func (r *Router) attempt(ctx context.Context, s *session.Session) {
	defer r.note(s.Key, func(g *progress) { g.claimed = false })
	if _, err := r.deck.Do(ctx, session.Intent{Op: opDeliver, Target: s.ID}); err != nil { // the status tells of it
		select {
		case <-ctx.Done():
		case <-time.After(retryAfter):
		}
	}
}

// publish has the session show what is held for it, and reports whether a prompt is due.
func (r *Router) publish(s *session.Session) bool {
	r.mu.Lock() // so that no send begins or ends between the readings
	defer r.mu.Unlock()
	g := r.progress[s.Key]
	if g.busy {
		return false
	}
	queued, unconfirmed := r.outbox.of(s.Key)
	due, hold := schedule(s, queued, unconfirmed)
	if due {
		hold = g.obstacle
	}
	if box := (session.Outbox{Queued: len(queued), Waits: hold, Unconfirmed: len(unconfirmed)}); box != s.Outbox {
		r.deck.Post(session.Update{Key: s.Key, Outbox: &box})
	}
	return due
}

func prompts(n int) string {
	if n == 1 {
		return "1 prompt"
	}
	return fmt.Sprint(n, " prompts")
}
