package claude

import (
	"slices"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// call is one use of a tool.
type call struct {
	id, name string
	at       time.Time
	started  bool // it is past approval; a subagent's calls never say so
}

// calls are those with no result, oldest first.
type calls []call

// add notes a request for a tool, or its start. They come in either order.
func (l *calls) add(c call) {
	i := slices.IndexFunc(*l, func(o call) bool { return o.id == c.id })
	if i >= 0 {
		(*l)[i].started = (*l)[i].started || c.started
		return
	}
	c.id = strings.Clone(c.id)
	c.name = strings.Clone(c.name)
	*l = provider.AppendRecent(*l, c)
}

func (l *calls) remove(id string) {
	*l = slices.DeleteFunc(*l, func(c call) bool { return c.id == id })
}

func (l *calls) removeBefore(at time.Time) {
	*l = slices.DeleteFunc(*l, func(c call) bool { return c.at.Before(at) })
}

// step names the call that the turn waits for, given the states that the status file reports.
func (l *calls) step(reported session.StateSet) session.Claim {
	// Calls are approved in order, and a started one needs no approval.
	wantStarted := reported == session.SetOf(session.Running)
	i := slices.IndexFunc(*l, func(c call) bool { return c.started == wantStarted })
	blockedByNoCall := i < 0 && reported.Within(session.Blocked)
	if len(*l) == 0 || blockedByNoCall {
		return session.Claim{}
	}
	open := (*l)[max(i, 0)]
	c := session.Claim{States: session.SetOf(session.Running), Tool: open.name, At: open.at, Why: "a tool call has no result"}
	switch {
	case open.name == "AskUserQuestion":
		c.States = session.SetOf(session.NeedsInput)
	case !open.started:
		c.States = session.ToolOpen
	}
	return c
}
