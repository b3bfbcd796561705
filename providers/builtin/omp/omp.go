// Package omp follows oh-my-pi. Its messages are pi's, and that package reads them. It adds records of
// approvals and subagents, and a file for each terminal that names the conversation on show there.
package omp

import (
	"context"
	_ "embed" // for the rules
	"path/filepath"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/pi"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

//go:embed rules.toml
var ruleFile []byte

type cli struct{ rules *rules.Set }

// New returns the provider for oh-my-pi.
func New() provider.Provider { return cli{rules: rules.MustParse(ruleFile)} }

func (c cli) Rules() *rules.Set { return c.rules }

// History implements [provider.Historian].
func (cli) History(ctx context.Context, a provider.Agent, q provider.Query) ([]session.Past, error) {
	read := func(path string) session.Past {
		var t transcript
		for line := range provider.HeadAndTail(path) {
			t.Record(line)
		}
		return session.Past{ID: t.Facts().Conversation, Dir: t.Dir(), Title: t.title()}
	}
	return provider.Archive{Root: filepath.Join(a.Home, "sessions"), Pattern: "*/*.jsonl", ID: pi.TranscriptID, Read: read}.Search(ctx, q)
}

// Explain implements [provider.Explainer].
func (cli) Explain(ctx context.Context, path string) (turn.Verdict, session.Facts, error) {
	c := newConversation(path)
	err := c.file.Read(ctx, &c.log)
	if err == nil {
		err = c.readSubagents(ctx)
	}
	return c.log.Turn().Final(turn.Context{Step: c.log.step()}), c.facts(), err
}

// Reply implements [provider.Replier].
func (cli) Reply(ctx context.Context, a provider.Agent, q provider.Question) (provider.Reply, error) {
	paths, _ := filepath.Glob(filepath.Join(a.Home, "sessions", "*", "*"+filepath.Base(q.Conversation)+".jsonl")) // an odd id finds nothing
	return q.Search(ctx, pi.FoldReply, paths...)
}
