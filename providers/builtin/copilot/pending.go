package copilot

import (
	"slices"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// pending is what has begun in a turn and not ended.
type pending struct {
	calls      items // named for their tool
	requests   items // for permission; named for their call's id
	subagents  items
	askedAt    time.Time // when the first of requests came to the front
	answeredAt time.Time // when a dialog last closed
}

// clear forgets what was open when the turn ended.
func (p *pending) clear() { *p = pending{answeredAt: p.answeredAt} }

func (p *pending) request(id, callID string, at time.Time) {
	if len(p.requests) == 0 {
		p.askedAt = at
	}
	p.requests.add(id, callID, at)
}

func (p *pending) answer(id string, at time.Time) {
	if p.requests.index(id) == 0 {
		p.askedAt = at
	}
	p.requests.remove(id)
	p.answeredAt = at
}

func (p *pending) result(id string, at time.Time) {
	i := p.calls.index(id)
	if i >= 0 && dialogOf(p.calls[i].name) != session.Unknown {
		p.answeredAt = at
	}
	p.calls.remove(id)
}

// step says what a turn that began at start is doing.
func (p *pending) step(start time.Time) session.Claim {
	if len(p.requests) > 0 {
		// Requests are shown in order, and each is a new alert when its turn comes.
		c := session.Claim{Source: session.Transcript, States: session.SetOf(session.NeedsApproval), At: p.askedAt, Why: "a permission request is open"}
		i := p.calls.index(p.requests[0].name)
		if i >= 0 {
			c.Tool = p.calls[i].name
		}
		return c
	}
	for _, call := range p.calls {
		state := dialogOf(call.name)
		if state != session.Unknown {
			return session.Claim{States: session.SetOf(state), Tool: call.name, At: call.at, Why: "a tool that asks the person has no result"}
		}
	}
	// It is dated from the last answer, so that a dialog which lingers on screen is known to be older.
	c := session.Claim{States: session.SetOf(session.Running), At: provider.Latest(start, p.answeredAt)}
	if len(p.calls) > 0 {
		c.Tool = p.calls[len(p.calls)-1].name
	}
	return c
}

// dialogOf returns the state that a tool is in for as long as it runs, if it only asks the person.
func dialogOf(tool string) session.State {
	switch tool {
	case "ask_user":
		return session.NeedsInput
	case "exit_plan_mode":
		return session.NeedsApproval
	}
	return session.Unknown
}

// item is something that has begun and not ended.
type item struct {
	id, name string
	at       time.Time
}

// items are in order of beginning. Their events come in any order, so they are matched by id.
type items []item

func (l *items) index(id string) int {
	return slices.IndexFunc(*l, func(i item) bool { return i.id == id })
}

func (l *items) add(id, name string, at time.Time) {
	*l = provider.AppendRecent(*l, item{id: strings.Clone(id), name: strings.Clone(name), at: at})
}

func (l *items) remove(id string) {
	*l = slices.DeleteFunc(*l, func(i item) bool { return i.id == id })
}
