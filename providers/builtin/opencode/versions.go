package opencode

import (
	"context"
	"errors"
	"sync"
	"time"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/provider"
)

// versions is the provider. It hands to version 1's code whatever is not version 2's.
// Both have one command and one database, in which version 2 leaves the tables of version 1.
type versions struct {
	*cli
	terminals provider.Peers[terminal]
	// openTurns has, by the key of each terminal of version 2, the ids of its sessions that are at work.
	openTurns sync.Map
}

// Watch implements [provider.Provider]. If a process that is starting turns out to be the other version, its watcher is replaced.
func (v *versions) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	major, sure := versionOf(ctx, a, time.Now())
	two := major == 2
	if sure {
		return v.watchAs(ctx, a, two, post)
	}
	titles := titleRelay{from: a.Titles}
	for ; ; two = !two {
		attempt, cancel := context.WithCancelCause(ctx)
		relayed := make(chan string)
		a.Titles = relayed
		var group sync.WaitGroup
		group.Go(func() { titles.run(attempt, relayed) })
		group.Go(func() {
			if provesOtherVersion(attempt, a, two) {
				cancel(errOtherVersion)
			}
		})
		err := v.watchAs(attempt, a, two, post)
		cancel(nil)
		group.Wait()
		if !errors.Is(context.Cause(attempt), errOtherVersion) {
			return err
		}
	}
}

func (v *versions) watchAs(ctx context.Context, a provider.Agent, two bool, post func(session.Update)) error {
	if two {
		return v.newWatcher2(a, post).watch(ctx)
	}
	return v.cli.Watch(ctx, a, post)
}

// History implements [provider.Historian].
func (v *versions) History(ctx context.Context, a provider.Agent, q provider.Query) ([]session.Past, error) {
	var found []session.Past
	var two bool
	err := read(ctx, ownBrand.databasePath(a), func(d *database) {
		two = twoUsedLast(d)
		if two {
			found = history2(d, q)
		}
	})
	if two {
		return found, err
	}
	return v.cli.History(ctx, a, q)
}

// Explain implements [provider.Explainer].
func (v *versions) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	var c conversation2
	err := read(ctx, path, func(d *database) {
		if !twoUsedLast(d) {
			return
		}
		for _, past := range history2(d, provider.Query{Limit: 1}) {
			c.id = past.ID
			c.read(d)
		}
	})
	if err != nil || len(c.threads) == 0 {
		return v.cli.Explain(ctx, path)
	}
	own := c.threads[0]
	return own.latest.log.Final(turn.Context{Step: own.step()}), c.facts(), nil
}

// Reply implements [provider.Replier].
func (v *versions) Reply(ctx context.Context, a provider.Agent, q provider.Question) (provider.Reply, error) {
	major, _ := versionOf(ctx, a, time.Now())
	if major != 2 {
		return v.cli.Reply(ctx, a, q)
	}
	var reply provider.Reply
	err := read(ctx, ownBrand.databasePath(a), func(d *database) { reply = reply2(d, q) })
	return reply, err
}

// Send implements [provider.Channel]. A session of version 2 keeps its own agent and model.
func (v *versions) Send(ctx context.Context, a provider.Agent, conversation, text string) error {
	major, _ := versionOf(ctx, a, time.Now())
	if major != 2 {
		return v.cli.Send(ctx, a, conversation, text)
	}
	return plugin.Execute(ctx, a, plugin.Command{Op: plugin.Send, Conversation: conversation, Text: text})
}

// Decoder implements [provider.Headless].
func (v *versions) Decoder() provider.Decoder {
	return &eitherStream{stream: v.cli.Decoder().(*stream)}
}

// eitherStream reads a task's output, which is alike in both versions, and the tables of the one that wrote it.
type eitherStream struct {
	*stream
	stored2 conversation2
}

// Account implements [provider.Accountant].
func (s *eitherStream) Account(ctx context.Context, site provider.Site, dir string) session.Facts {
	s.stored2.id = s.stored.id
	if s.stored2.id == "" {
		return session.Facts{}
	}
	err := read(ctx, taskDatabase(site), s.stored2.read)
	if err != nil || len(s.stored2.threads) == 0 {
		return s.stream.Account(ctx, site, dir)
	}
	return s.stored2.facts()
}
