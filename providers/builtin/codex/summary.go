package codex

import (
	"cmp"
	"slices"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

// conversation is a thread that the person talks to, followed by its subagents and side chats.
type conversation []*log

// verdict joins the verdicts on the conversation's threads.
func (c conversation) verdict() turn.Verdict {
	v := c[0].verdict
	for _, part := range c[1:] {
		switch {
		case part.rollout.host != "" && !v.UnderWay() && part.verdict.End.After(v.Transcript.At):
			v = part.verdict // the person asked, and has had the answer
		case part.live || !part.verdict.UnderWay():
			v = v.With(part.verdict)
		}
	}
	return v
}

// facts totals the conversation. A total is left out while a part of it is unread.
func (c conversation) facts(v turn.Verdict) session.Facts {
	top := c[0]
	r := &top.rollout
	f := session.Facts{
		Title: top.title, Model: cmp.Or(r.model, top.model), Folder: cmp.Or(r.dir, top.dir), Conversation: top.id,
		Context: r.context, Limits: r.limits, Channel: top.status != unreported && top.status != lost,
	}
	f.Basis.Since = r.firstSpent
	var edits provider.Edits
	for _, l := range c {
		f.Tokens = provider.Sum(f.Tokens, l.rollout.tokens)
		edits.Merge(&l.rollout.edits)
		f.Skipped += l.file.Skipped
		f.Recorded = provider.Latest(f.Recorded, l.rollout.recorded)
		f.Background = f.Background || len(l.rollout.shells) > 0 && !l.rollout.recorded.Before(l.loadedAt)
	}
	f.Changes = edits.Changes()
	if slices.ContainsFunc(c, func(l *log) bool { return l.file.Partial() }) {
		f = provider.WithoutTotals(f)
	}
	f.Background = f.Background && !v.UnderWay()
	return f
}

// focusedThread returns the thread that the person last turned to, or nil if there is none.
func focusedThread(all []conversation) *log {
	if len(all) == 0 {
		return nil
	}
	return slices.MaxFunc(all, func(a, b conversation) int {
		return cmp.Or(a[0].focused().Compare(b[0].focused()), cmp.Compare(a[0].id, b[0].id))
	})[0]
}

// summarise describes a session by the most urgent of its conversations.
func summarise(all []conversation) session.Update {
	top := focusedThread(all)
	if top == nil {
		return provider.NoConversation()
	}
	var shown session.Update
	var hidden []session.Update
	for _, c := range all {
		if c[0] == top {
			shown = c.update()
		} else {
			hidden = append(hidden, c.update())
		}
	}
	return provider.MostUrgent(shown, top.focused(), hidden)
}

func (c conversation) update() session.Update {
	v := c.verdict()
	return v.Update(c.facts(v))
}
