// Package follow has what the providers of several CLIs share: the loop over the conversations that a process holds,
// the calls, dialogs and edits of a turn, and the search for a process's conversation in files that name none.
package follow

import (
	"context"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

// Conversation reads the files of one conversation.
type Conversation interface {
	// Read takes in what is new. What happened before opened is history.
	Read(ctx context.Context, opened, now time.Time) (Reading, error)
}

// Reading is how a conversation stands.
type Reading struct {
	Verdict turn.Verdict
	Facts   session.Facts
	// Wait is what may change that, besides the verdict's own recheck.
	Wait provider.Wait
}

// Held is a conversation that a process has open.
type Held struct {
	// ID is whatever [Source.Open] needs.
	ID    string
	Since time.Time
}

// Source has the conversations of one process.
type Source interface {
	// Locate returns those that the process holds, the one on show last, and what may change that.
	// busy says that the last look found a turn under way.
	Locate(ctx context.Context, busy bool, now time.Time) ([]Held, provider.Wait)
	Open(id string) Conversation
}

// Follow returns the look that posts the news of the conversation that most needs the person.
func (p *Process) Follow(source Source) provider.Look {
	w := &watcher{source: source, out: provider.Publisher{Post: p.post}}
	return w.look
}

type watcher struct {
	source  Source
	out     provider.Publisher
	open    map[string]Conversation
	busy    bool
	cutoffs provider.Cutoffs
}

func (w *watcher) look(ctx context.Context, up provider.Wakeup) (provider.Wait, error) {
	held, wait := w.source.Locate(ctx, w.busy, up.Now)
	open := make(map[string]Conversation, len(held))
	var updates []session.Update
	w.busy = false
	for _, h := range held {
		c := w.open[h.ID]
		if c == nil {
			c = w.source.Open(h.ID)
		}
		open[h.ID] = c
		r, err := c.Read(ctx, w.cutoffs.Adjust(h.Since, up.Now), up.Now)
		if err != nil {
			return wait, err
		}
		wait.Add(r.Wait)
		wait.AddDeadline(r.Verdict.Recheck)
		settling := !r.Verdict.Recheck.IsZero()
		w.busy = w.busy || r.Verdict.UnderWay() && !settling
		updates = append(updates, r.Verdict.Update(r.Facts))
	}
	w.open = open
	if len(held) == 0 {
		w.out.Publish(provider.NoConversation())
		return wait, nil
	}
	shown := len(held) - 1
	w.out.Publish(provider.MostUrgent(updates[shown], held[shown].Since, updates))
	return wait, nil
}

// Explain is [provider.Explainer] for a conversation: it is read as it will stand once time has settled all.
func Explain(ctx context.Context, c Conversation) (turn.Verdict, session.Facts, error) {
	later := time.Now().Add(time.Minute)
	for {
		r, err := c.Read(ctx, time.Time{}, later)
		if err != nil || !r.Wait.Deadline.Equal(later) { // only the end of a long file has been read
			return r.Verdict, r.Facts, err
		}
	}
}
