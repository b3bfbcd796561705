package fan

import (
	"context"
	"sync"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/wake"
)

// Run hands out the prompts and records the numbers until ctx ends. It follows the deck only while an attempt has an agent.
func (g *Registry) Run(ctx context.Context) {
	var group sync.WaitGroup
	defer group.Wait()
	group.Go(func() { wake.RetryOnSignal(ctx, g.saveFailed, g.saveUnsaved) })
	var stopFollowing func()
	for {
		anyLive, next := g.update(ctx, &group)
		following := stopFollowing != nil
		switch {
		case anyLive && !following:
			stopFollowing = g.followDeck(ctx, &group)
		case !anyLive && following:
			stopFollowing()
			stopFollowing = nil
		}
		var due <-chan time.Time
		if !next.IsZero() {
			due = time.After(time.Until(next))
		}
		select {
		case <-ctx.Done():
			return
		case <-g.changed:
		case <-due:
		}
	}
}

// followDeck wakes Run on each change of the deck, until stop is called.
func (g *Registry) followDeck(ctx context.Context, group *sync.WaitGroup) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	group.Go(func() {
		for range g.deck.Follow(ctx) {
			g.changed.Notify()
		}
	})
	return stop
}

// update does what is due for every attempt. It reports whether any has an agent, and when to update again if nothing changes.
func (g *Registry) update(ctx context.Context, group *sync.WaitGroup) (anyLive bool, next time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	sessions := g.deck.Status().Live()
	now := time.Now()
	for _, r := range g.fans {
		g.observe(r, sessions)
		g.holdAlerts(r, sessions)
		released := !r.Made.IsZero()
		for i := range r.Attempts {
			if r.Attempts[i].Live() {
				anyLive = true
			}
			if !released {
				continue
			}
			agent := r.agent(i, sessions)
			promptDue := g.advancePrompt(ctx, group, r, i, agent, now)
			checkDue := g.reportIfStuck(r, i, agent, now)
			next = attention.Earliest(next, attention.Earliest(promptDue, checkDue))
		}
		if released {
			next = attention.Earliest(next, g.announceIfFinished(r, now))
		}
	}
	return anyLive, next
}

// saveOrRetry saves a record where no command waits to be told of a failure.
// A failure shows as a problem, and is tried again. It needs the lock.
func (g *Registry) saveOrRetry(r *record) {
	err := r.save()
	r.saveErr = err
	g.deck.SetProblem(r.folder, err)
	if err != nil {
		g.saveFailed.Notify()
	}
}

// saveUnsaved tries again each record whose last save failed. It fails if one does.
func (g *Registry) saveUnsaved() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	var failure error
	for _, r := range g.fans {
		if r.saveErr != nil {
			g.saveOrRetry(r)
		}
		if r.saveErr != nil {
			failure = r.saveErr
		}
	}
	return failure
}
