package fan

import (
	"reflect"
	"slices"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// agent returns the session of the agent that was started for attempt i, or nil if it is not listed.
func (r *record) agent(i int, sessions []session.Session) *session.Session {
	key := r.AgentStates[i].key()
	at := slices.IndexFunc(sessions, func(s session.Session) bool { return s.Key == key })
	if at < 0 {
		return nil
	}
	return &sessions[at]
}

// sessionsIn lists attempt i's own agent, and any others that work in its folder.
func (r *record) sessionsIn(i int, sessions []session.Session) []session.Session {
	var found []session.Session
	for _, s := range sessions {
		own := s.Key == r.AgentStates[i].key()
		inFolder := s.Host == session.Local && r.Attempts[i].Holds(s.Dir)
		if own || inFolder {
			found = append(found, s)
		}
	}
	return found
}

// observe brings a record up to date with the live sessions, and saves it if it has changed. It needs the lock.
func (g *Registry) observe(r *record, sessions []session.Session) {
	changed := false
	for i := range r.Attempts {
		if !r.Attempts[i].Live() {
			continue
		}
		attemptBefore := r.Attempts[i]
		keyBefore := r.AgentStates[i].key()
		g.observeAttempt(r, i, sessions)
		if r.AgentStates[i].key() != keyBefore || !reflect.DeepEqual(r.Attempts[i], attemptBefore) {
			changed = true
		}
	}
	if changed {
		g.saveOrRetry(r)
	}
}

// observeAttempt records which session attempt i's agent is, that agent's numbers, and its end.
func (g *Registry) observeAttempt(r *record, i int, sessions []session.Session) {
	attempt := &r.Attempts[i]
	state := &r.AgentStates[i]
	agent := r.agent(i, sessions)
	if agent == nil {
		agent = g.bindAgent(r, i, sessions)
	}
	if agent != nil {
		state.seen = true
		if agent.Tokens != nil || agent.CostUSD != nil { // a CLI may take its files away as it ends
			attempt.Numbers = protocol.Numbers{Model: agent.Model, Tokens: agent.Tokens, CostUSD: agent.CostUSD}
		}
		return
	}
	// The window of an agent that fails as it starts stays until its last lines have been read. Undoing the fan would close it.
	starting := (state.PID == 0 || r.Made.IsZero()) && len(g.agents.Windows(attempt.Dir)) > 0
	if starting || g.agents.Alive(state.key()) {
		return
	}
	attempt.Ended = true
	attempt.Partial = !state.seen && attempt.Numbers != protocol.Numbers{}
}

// bindAgent takes a session in attempt i's folder for its agent, and returns it, or nil. That is
// needed when the agent is first listed, and when the process known so far was only its launcher.
func (g *Registry) bindAgent(r *record, i int, sessions []session.Session) *session.Session {
	state := &r.AgentStates[i]
	ended := state.PID != 0 && !g.agents.Alive(state.key())
	if ended {
		return nil
	}
	for _, s := range r.sessionsIn(i, sessions) {
		if s.Thread != "" || s.Task != "" {
			continue
		}
		state.PID = s.PID
		state.Start = s.Start
		// Its folder is only a number, and the models give every attempt the same title.
		_, _ = g.deck.Rename(s.ID, g.title(r, i))
		return &s
	}
	return nil
}

// title is attempt i's branch, after its project if another repository's fan of that name has agents too. It needs the lock.
func (g *Registry) title(r *record, i int) string {
	live := func(a protocol.Attempt) bool { return a.Live() }
	namesake := func(other *record) bool {
		return other != r && other.Name == r.Name && slices.ContainsFunc(other.Attempts, live)
	}
	if slices.ContainsFunc(g.fans, namesake) {
		return Project(r.Repo) + " " + r.Attempts[i].Branch
	}
	return r.Attempts[i].Branch
}
