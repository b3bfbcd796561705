package fan

import (
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

const (
	// idleFor is how long an agent must be idle to count as finished. It may pass through that state on its way to done.
	idleFor = 3 * time.Second
	// unclearAfter is how long the others' alerts wait for an agent that has no known state, or takes no prompt.
	unclearAfter = 2 * time.Minute
)

// progress is how near an attempt is to its end. A fan is as near as its least.
type progress int

const (
	working progress = iota
	// unclear means that nothing has told of its state for long, so that its end may never be seen.
	unclear
	finished
)

// progressOf returns how an attempt stands, and when time alone would change that, or zero. agent is nil if it is not listed.
func progressOf(a protocol.Attempt, agent *session.Session, now time.Time) (progress, time.Time) {
	after := func(wait time.Duration, then progress) (progress, time.Time) {
		if due := agent.Since.Add(wait); due.After(now) {
			return working, due
		}
		return then, time.Time{}
	}
	switch {
	case !a.Live():
		return finished, time.Time{}
	case agent == nil: // it is on its way in or out, and its exit raises no event if it is no longer listed
		return working, now.Add(idleFor)
	case agent.State == session.Unknown, a.AwaitsPrompt() && session.AtRest.Has(agent.State):
		return after(unclearAfter, unclear)
	case !session.AtRest.Has(agent.State), agent.Tasks > 0, agent.Queued > 0 && agent.Waits == "":
		return working, time.Time{}
	case agent.State == session.Idle:
		return after(idleFor, finished)
	}
	return finished, time.Time{}
}

// holdAlerts keeps the agents of a fan that is awaited from alerting one by one. It needs the lock.
func (g *Registry) holdAlerts(r *record, sessions []session.Session) {
	for i := range r.AgentStates {
		state := &r.AgentStates[i]
		switch {
		case r.agent(i, sessions) == nil:
			state.held = session.Key{}
		case r.Awaited && state.held != state.key():
			state.held = state.key()
			g.deck.JoinFan(state.held)
		}
	}
}

// announceIfFinished raises the fan's one alert, once all its attempts have finished.
// It returns when to call it again if nothing changes, or zero. It needs the lock.
func (g *Registry) announceIfFinished(r *record, now time.Time) (next time.Time) {
	if !r.Awaited {
		return time.Time{}
	}
	sessions := g.deck.Status().Live() // read after the prompts' stages, so that no rest is from before its prompt
	least := finished
	var announcer *session.Session
	for i, a := range r.Attempts {
		agent := r.agent(i, sessions)
		stage, due := progressOf(a, agent, now)
		least = min(least, stage)
		next = attention.Earliest(next, due)
		announcer = betterAnnouncer(announcer, agent)
	}
	switch {
	case least == working:
		return next
	case least == unclear: // no wait may go untold, so each alerts for itself from now on
		g.deck.LeaveFan(r.agentKeys())
		return next
	case announcer != nil:
		g.deck.FinishFan(r.Name, r.agentKeys(), announcer.Key)
	default:
		g.deck.LeaveFan(r.agentKeys())
	}
	r.Awaited = false
	g.saveOrRetry(r)
	return time.Time{}
}

// betterAnnouncer returns the agent whose alert is to tell of the fan's end: the last to finish,
// and rather one that is done, since an error has rung already. Either may be nil.
func betterAnnouncer(best, other *session.Session) *session.Session {
	switch {
	case other == nil || other.Muted || !other.State.Alerts():
		return best
	case best == nil, other.State == session.Done && best.State != session.Done:
		return other
	case other.State == best.State && other.Since.After(best.Since):
		return other
	}
	return best
}

// stopAwaiting ends the hold on a fan's alerts, because its attempts are being chosen among.
// The person who does that needs no alert for the turns that are over. It needs the lock.
func (g *Registry) stopAwaiting(r *record, by session.Caller) {
	if !r.Awaited {
		return
	}
	if by.Person {
		g.deck.FinishFan(r.Name, r.agentKeys(), session.Key{})
	} else {
		g.deck.LeaveFan(r.agentKeys())
	}
	r.Awaited = false
	g.saveOrRetry(r)
}

func (r *record) agentKeys() []session.Key {
	var keys []session.Key
	for _, state := range r.AgentStates {
		if state.PID != 0 {
			keys = append(keys, state.key())
		}
	}
	return keys
}
