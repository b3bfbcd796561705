package fan

import (
	"context"
	"slices"
	"sync"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/wake"
)

const (
	// stuckAfter is how long an agent may be unready for its prompt, before the person is told.
	stuckAfter = 30 * time.Second

	// The waits before a prompt that could not be queued is tried again.
	firstRetry   = 2 * time.Second
	longestRetry = 10 * time.Second
)

// advancePrompt takes the next step, if one is due, towards giving attempt i its prompt. agent is nil if it is
// not listed. It returns when to call it again if nothing changes, or zero. It needs the lock.
//
// The prompt is queued only once the agent is at rest, because a launcher that is replaced takes its queue with it.
func (g *Registry) advancePrompt(ctx context.Context, group *sync.WaitGroup, r *record, i int, agent *session.Session, now time.Time) time.Time {
	attempt := &r.Attempts[i]
	state := &r.AgentStates[i]
	state.noteRest(agent, now)
	if attempt.Prompt == protocol.PromptWaiting && state.settledAt.After(now) {
		state.waitingSince = now
		return state.settledAt
	}
	if agent == nil || !attempt.AwaitsPrompt() || state.queueing {
		return time.Time{}
	}

	var due bool
	again := attempt.Prompt == protocol.PromptQueued
	if again {
		due = g.checkQueued(r, attempt, agent)
	} else if session.AtRest.Has(agent.State) && !now.Before(state.retryAt) {
		due = markQueued(r, i)
	}
	if due {
		state.queueing = true
		state.waitingSince = now
		group.Go(func() { g.queuePrompt(ctx, r, i, agent.ID, again) })
	}
	if state.retryAt.After(now) {
		return state.retryAt
	}
	return time.Time{}
}

// noteRest keeps settledAt, which is zero unless only the agent's terminal says that it is at rest.
func (s *agentState) noteRest(agent *session.Session, now time.Time) {
	atRest := agent != nil && session.AtRest.Has(agent.State)
	onlyByTerminal := atRest && agent.Source > session.Transcript
	switch {
	case !onlyByTerminal:
		s.settledAt = time.Time{}
	case s.settledAt.IsZero():
		s.settledAt = now.Add(session.SettleFor)
	}
}

// markQueued saves that attempt i's prompt is queued, and reports whether that worked.
// It comes before the queueing, so that no restart gives the prompt twice.
func markQueued(r *record, i int) bool {
	r.Attempts[i].Prompt = protocol.PromptQueued
	if err := r.save(); err != nil {
		r.Attempts[i].Prompt = protocol.PromptWaiting
		r.AgentStates[i].noteQueueFailure(err)
		return false
	}
	return true
}

// noteQueueFailure records that the prompt could not be queued, as on a full disk, and when to try again.
func (s *agentState) noteQueueFailure(err error) {
	if s.retryWaits == nil {
		s.retryWaits = wake.NewBackoff(firstRetry, longestRetry)
	}
	s.queueErr = err
	s.retryAt = time.Now().Add(s.retryWaits.Next())
}

// checkQueued marks a queued prompt as given once the agent has it. It reports whether the prompt must be queued afresh.
func (g *Registry) checkQueued(r *record, attempt *protocol.Attempt, agent *session.Session) (queueAgain bool) {
	queue, err := g.agents.Prompts(agent.ID)
	if err != nil { // the agent has just ended
		return false
	}
	at := slices.IndexFunc(queue, func(p session.Prompt) bool { return p.Text == r.Text })
	turnBegan := agent.State == session.Running || agent.State == session.Done
	sentAndTaken := at >= 0 && queue[at].Unconfirmed && turnBegan
	if at < 0 || sentAndTaken {
		attempt.Prompt = protocol.PromptGiven
		g.saveOrRetry(r)
		return false
	}
	// A first-run screen came late and has gone. The queue takes that for an interrupted turn, and holds the prompt.
	prompt := queue[at]
	idleSinceQueued := agent.State == session.Idle && !prompt.At.After(agent.Since)
	return len(queue) == 1 && !prompt.Unconfirmed && idleSinceQueued
}

// queuePrompt gives attempt i's prompt to the queue of the session id, which sends it once. If the queue refuses it, it is tried again later.
func (g *Registry) queuePrompt(ctx context.Context, r *record, i int, id string, clearFirst bool) {
	g.mu.Lock()
	text := r.Text
	g.mu.Unlock()

	queueErr := g.agents.Enqueue(ctx, id, text, clearFirst)
	queue, err := g.agents.Prompts(id)
	agentEnded := err != nil
	queued := slices.ContainsFunc(queue, func(p session.Prompt) bool { return p.Text == text })

	g.mu.Lock()
	defer g.mu.Unlock()
	defer g.changed.Notify()
	state := &r.AgentStates[i]
	state.queueing = false
	state.queueErr = nil
	if queueErr == nil || agentEnded || queued {
		return
	}
	r.Attempts[i].Prompt = protocol.PromptWaiting
	state.noteQueueFailure(queueErr)
	g.saveOrRetry(r)
}

// reportIfStuck tells the person of an agent that neither takes its prompt nor asks for them.
// It returns when to check again, or zero. It needs the lock.
func (g *Registry) reportIfStuck(r *record, i int, agent *session.Session, now time.Time) time.Time {
	attempt := &r.Attempts[i]
	state := &r.AgentStates[i]
	blocked := agent != nil && agent.State.Blocked()
	unknown := agent != nil && agent.State == session.Unknown && !agent.Suspended
	var problem error
	switch {
	case !attempt.AwaitsPrompt() || blocked:
		state.waitingSince = time.Time{}
	case state.queueErr != nil:
		problem = message.New("attempt_prompt_refused", "the agent of {branch} has not received its prompt: {cause}", attempt.Branch, state.queueErr)
	case state.waitingSince.IsZero():
		state.waitingSince = now
	case now.Sub(state.waitingSince) < stuckAfter:
		// It still has time.
	case unknown:
		g.claimNeedsInput(agent, now)
		state.waitingSince = now
	default:
		problem = message.New("attempt_prompt_not_taken", "{branch} has not taken its prompt; look at the window of {starter}", attempt.Branch, attempt.Starter)
	}
	if problem != nil || state.problemShown {
		g.deck.SetProblem(attempt.Dir, problem)
	}
	state.problemShown = problem != nil
	return state.nextCheck(now)
}

// nextCheck returns when the agent will count as stuck, or zero if nothing waits for it.
func (s *agentState) nextCheck(now time.Time) time.Time {
	if s.waitingSince.IsZero() {
		return time.Time{}
	}
	stuckAt := s.waitingSince.Add(stuckAfter)
	if stuckAt.After(now) {
		return stuckAt
	}
	return now.Add(stuckAfter) // no event tells of the end of an agent that is not listed
}

// claimNeedsInput shows an agent with no known state as needing input, until any source knows better.
func (g *Registry) claimNeedsInput(s *session.Session, now time.Time) {
	g.deck.Post(session.Update{Key: s.Key, Claims: []session.Claim{{
		Source: session.Report, States: session.SetOf(session.NeedsInput), At: now, Once: true,
		Why: "a fan started it, and it showed no prompt for 30 s",
	}}})
}
