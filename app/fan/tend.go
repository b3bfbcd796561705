package fan

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
)

const (
	// stuckAfter is how long an agent may be unready for its prompt, before the person is told.
	stuckAfter = 30 * time.Second
	// settleFor is how long a new agent must be at rest, if only its terminal says so. A CLI may show
	// its prompt for seconds while it loads, take no Enter there, and then put up a trust screen.
	settleFor = 10 * time.Second
	// saveAgainAfter is the wait after a record could not be saved.
	saveAgainAfter = 2 * time.Second
	// longestBackoff bounds the wait before a prompt that could not be queued is tried again.
	longestBackoff = 10 * time.Second
)

func (g *Registry) stir() {
	select {
	case g.stirred <- struct{}{}:
	default:
	}
}

// Run hands out the prompts and notes the numbers until ctx ends. While no attempt has an agent, it follows nothing.
func (g *Registry) Run(ctx context.Context) {
	var group sync.WaitGroup
	defer group.Wait()
	var unfollow func()
	for {
		live, next := g.tend(ctx, &group)
		if live && unfollow == nil {
			unfollow = g.follow(ctx, &group)
		} else if !live && unfollow != nil {
			unfollow()
			unfollow = nil
		}
		var due <-chan time.Time
		if !next.IsZero() {
			due = time.After(time.Until(next))
		}
		select {
		case <-ctx.Done():
			return
		case <-g.stirred:
		case <-due:
		}
	}
}

func (g *Registry) follow(ctx context.Context, group *sync.WaitGroup) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	group.Go(func() {
		for range g.deck.Follow(ctx) {
			g.stir()
		}
	})
	return stop
}

// tend does what is due. It reports whether any agent is left, and when to look again if nothing changes.
func (g *Registry) tend(ctx context.Context, group *sync.WaitGroup) (live bool, next time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	sessions, now := g.deck.Status().Live(), time.Now()
	for _, r := range g.fans {
		g.observe(r, sessions)
		for i := range r.Attempts {
			live = live || r.Attempts[i].live()
			if r.Made.IsZero() {
				continue
			}
			s := r.agent(i, sessions)
			if until := r.Seats[i].settling(s, now); r.Attempts[i].Prompt == Waiting && until.After(now) {
				r.Seats[i].waiting, next = now, attention.Earliest(next, until)
			} else if ops := g.advance(r, i, s); ops != nil {
				r.Seats[i].busy, r.Seats[i].waiting = true, now
				group.Go(func() { g.hand(ctx, r, i, s.ID, ops) })
			}
			next = attention.Earliest(next, g.watch(r, i, s, now))
			if retryAt := r.Seats[i].retryAt; retryAt.After(now) {
				next = attention.Earliest(next, retryAt)
			}
		}
		if r.unsaved {
			next = attention.Earliest(next, now.Add(saveAgainAfter))
		}
	}
	return live, next
}

// agent returns attempt i's own, if it is listed.
func (r *record) agent(i int, sessions []session.Session) *session.Session {
	if at := slices.IndexFunc(sessions, func(s session.Session) bool { return s.Key == r.Seats[i].key() }); at >= 0 {
		return &sessions[at]
	}
	return nil
}

// occupants lists attempt i's own agent, and any others that work in its folder.
func (r *record) occupants(i int, sessions []session.Session) []session.Session {
	return slices.DeleteFunc(slices.Clone(sessions), func(s session.Session) bool {
		return s.Key != r.Seats[i].key() && (s.Host != session.Local || !r.Attempts[i].Holds(s.Dir))
	})
}

// observe notes each attempt's agent, its numbers, and its end.
func (g *Registry) observe(r *record, sessions []session.Session) {
	changed := r.unsaved
	for i := range r.Attempts {
		a, seat := &r.Attempts[i], &r.Seats[i]
		if !a.live() {
			continue
		}
		before, key := *a, seat.key()
		if s := cmp.Or(r.agent(i, sessions), g.bind(r, i, sessions)); s != nil {
			seat.seen = true
			if s.Tokens != nil || s.CostUSD != nil { // a CLI may take its files away as it ends
				a.Numbers = Numbers{Model: s.Model, Tokens: s.Tokens, CostUSD: s.CostUSD}
			}
		} else if !g.agents.Alive(key) && (key.PID != 0 || len(g.agents.Windows(a.Dir)) == 0) {
			a.Ended, a.Partial = true, !seat.seen && a.Numbers != Numbers{}
		}
		changed = changed || key != seat.key() || !reflect.DeepEqual(*a, before)
	}
	if changed {
		g.keep(r)
	}
}

// bind finds attempt i's agent by its folder, if it is not listed yet, or has turned out to be a mere launcher.
func (g *Registry) bind(r *record, i int, sessions []session.Session) *session.Session {
	seat := &r.Seats[i]
	if r.agent(i, sessions) != nil || seat.PID != 0 && !g.agents.Alive(seat.key()) {
		return nil
	}
	for _, s := range r.occupants(i, sessions) {
		if s.Thread == "" && s.Task == "" {
			seat.PID, seat.Start = s.PID, s.Start
			// Its folder is only a number, and the models give every attempt the same title.
			_, _ = g.deck.Do(context.Background(), session.Intent{Op: session.OpRename, Target: s.ID, Text: r.Attempts[i].Branch})
			return &s
		}
	}
	return nil
}

// keep saves a record where no command waits to be told of a failure. After one, tend tries again.
func (g *Registry) keep(r *record) {
	err := r.save()
	r.unsaved = err != nil
	g.deck.SetProblem(r.folder, err)
}

// settling returns when to believe that the agent is at rest, or zero if it is not, or has said so itself.
func (s *seat) settling(agent *session.Session, now time.Time) (until time.Time) {
	if agent == nil || !session.AtRest.Has(agent.State) || agent.Source <= session.Transcript {
		s.settled = time.Time{}
	} else if s.settled.IsZero() {
		s.settled = now.Add(settleFor)
	}
	return s.settled
}

// advance moves attempt i's prompt on, and returns the operations with which to hand it to the queue now, if any.
// The prompt waits here until the agent is at rest, because a launcher that is replaced takes its queue with it.
func (g *Registry) advance(r *record, i int, s *session.Session) []session.Op {
	a, seat := &r.Attempts[i], &r.Seats[i]
	switch {
	case s == nil || !a.owed() || seat.busy:
		return nil
	case a.Prompt == Queued:
		return g.recheck(r, a, s)
	case !session.AtRest.Has(s.State) || time.Now().Before(seat.retryAt):
		return nil
	}
	a.Prompt = Queued
	if err := r.save(); err != nil { // first, so that no restart gives it twice
		a.Prompt = Waiting
		seat.refuse(err)
		return nil
	}
	return []session.Op{session.OpQueue}
}

// recheck sees what has become of a queued prompt.
func (g *Registry) recheck(r *record, a *Attempt, s *session.Session) []session.Op {
	held, err := g.agents.Prompts(s.ID)
	at := slices.IndexFunc(held, func(p session.Prompt) bool { return p.Text == r.Text })
	switch {
	case err != nil: // it has just ended
	case at < 0, held[at].Unconfirmed && (s.State == session.Running || s.State == session.Done):
		a.Prompt = Given
		g.keep(r)
	case len(held) == 1 && !held[0].Unconfirmed && s.State == session.Idle && !held[0].At.After(s.Since):
		// A first-run screen came late and has gone, which the queue takes for a turn cut short.
		return []session.Op{session.OpClear, session.OpQueue}
	}
	return nil
}

// hand gives attempt i's prompt to the queue, which sends it once. If the queue refuses it, it is tried again.
func (g *Registry) hand(ctx context.Context, r *record, i int, id string, ops []session.Op) {
	g.mu.Lock()
	text := r.Text
	g.mu.Unlock()
	var err error
	for _, op := range ops {
		_, err = g.deck.Do(ctx, session.Intent{Op: op, Target: id, Text: text})
	}
	held, gone := g.agents.Prompts(id)
	g.mu.Lock()
	defer g.mu.Unlock()
	defer g.stir()
	seat := &r.Seats[i]
	seat.busy, seat.refusal = false, nil
	queued := slices.ContainsFunc(held, func(p session.Prompt) bool { return p.Text == text })
	if err != nil && gone == nil && !queued {
		r.Attempts[i].Prompt = Waiting
		seat.refuse(err)
		g.keep(r)
	}
}

// watch tells the person of an agent that neither takes its prompt nor asks for them, and returns when to look again.
func (g *Registry) watch(r *record, i int, s *session.Session, now time.Time) (next time.Time) {
	a, seat := &r.Attempts[i], &r.Seats[i]
	var trouble error
	switch {
	case !a.owed() || s != nil && s.State.Blocked():
		seat.waiting = time.Time{}
	case seat.refusal != nil:
		trouble = fmt.Errorf("%s has not got its prompt: %w", a.Branch, seat.refusal)
	case seat.waiting.IsZero():
		seat.waiting = now
	case now.Sub(seat.waiting) < stuckAfter:
	case s != nil && s.State == session.Unknown && !s.Suspended:
		g.alert(s, now)
		seat.waiting = now
	default:
		trouble = fmt.Errorf("%s has not taken its prompt; look at the window of %s", a.Branch, a.Starter)
	}
	if trouble != nil || seat.stuck {
		g.deck.SetProblem(a.Dir, trouble)
	}
	if seat.stuck = trouble != nil; seat.waiting.IsZero() {
		return time.Time{}
	}
	if next = seat.waiting.Add(stuckAfter); !next.After(now) {
		next = now.Add(stuckAfter) // no event tells of the end of an agent that is not listed
	}
	return next
}

// alert has an agent with no known state need input, until any source knows better.
func (g *Registry) alert(s *session.Session, now time.Time) {
	g.deck.Post(session.Update{Key: s.Key, Claims: []session.Claim{{
		Source: session.Report, States: session.SetOf(session.NeedsInput), At: now, Once: true,
		Why: "a fan started it, and it showed no prompt for 30 s",
	}}})
}
