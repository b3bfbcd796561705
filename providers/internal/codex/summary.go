package codex

import (
	"cmp"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/internal/provider"
)

// conversation is a thread that the person talks to, followed by its subagents.
type conversation []*log

// standing returns the conversation's state: blocked if any part is, and done only when all are.
func (c conversation) standing() standing {
	s := c[0].standing()
	for _, child := range c[1:] {
		switch sub := child.standing(); {
		case child.live && sub.busy():
			if !s.busy() || sub.state > s.state {
				s = sub
			}
		case s.state == session.Done && sub.state != session.Unknown:
			s.transcript.At = provider.Latest(s.transcript.At, child.rollout.turn.end)
			s.at = s.transcript.At
		}
	}
	return s
}

// busy reports whether a turn is under way.
func (s standing) busy() bool {
	// Only a question that blocks has a tool call, or the daemon, behind it.
	blocks := s.transcript.Tool != "" || s.report.States.Within(session.Blocked)
	return s.state == session.Running || s.state.Blocked() && blocks
}

// facts totals the conversation. A total is left out while a part of it is unread.
func (c conversation) facts(s standing) *session.Facts {
	top, r := c[0], &c[0].rollout
	f := &session.Facts{
		Title: top.title, Model: cmp.Or(r.model, top.model), Folder: cmp.Or(r.dir, top.dir), Conversation: top.id,
		TurnStart: r.turn.start, Context: r.context, Limits: r.limits, Channel: top.status != untold && top.status != lost,
	}
	var edits provider.Edits
	for _, l := range c {
		f.Tokens = provider.Sum(f.Tokens, l.rollout.tokens)
		edits.Merge(&l.rollout.edits)
		f.Skipped += l.file.Skipped
		f.Recorded = provider.Latest(f.Recorded, l.rollout.recorded)
		f.TurnEnd = provider.Latest(f.TurnEnd, l.rollout.turn.end)
		f.Background = f.Background || len(l.rollout.shells) > 0 && !l.rollout.recorded.Before(l.taken)
	}
	f.Changes = edits.Changes()
	if slices.ContainsFunc(c, func(l *log) bool { return l.partial }) {
		f.Tokens, f.Changes = nil, nil
	}
	switch {
	case s.busy():
		f.TurnEnd, f.Background = time.Time{}, false
	case r.turn.end.IsZero(): // cut off, or not written yet
		f.TurnStart, f.TurnEnd = time.Time{}, time.Time{}
	}
	return f
}

// summarise describes a session by the most urgent of its conversations.
func summarise(all []conversation) session.Update {
	if len(all) == 0 {
		return session.Update{Facts: &session.Facts{}, Claims: []session.Claim{{Source: session.Report}, {Source: session.Transcript}}}
	}
	front := slices.MaxFunc(all, func(a, b conversation) int {
		return cmp.Or(a[0].focused().Compare(b[0].focused()), cmp.Compare(a[0].id, b[0].id))
	})
	shown, best := front, front.standing()
	for _, hidden := range all {
		s := hidden.standing()
		// The person has seen what ended before they turned to another conversation.
		news := s.state.Alerts() && s.at.After(front[0].focused()) && !best.busy()
		if (s.busy() || news) && s.outranks(best) {
			shown, best = hidden, s
		}
	}
	facts := shown.facts(best)
	return session.Update{Facts: facts, Claims: []session.Claim{best.report, best.transcript}, Stirred: facts.Recorded}
}

// outranks reports whether s is to be shown rather than other.
func (s standing) outranks(other standing) bool {
	return s.state > other.state || s.state == other.state && !s.busy() && s.at.After(other.at)
}
