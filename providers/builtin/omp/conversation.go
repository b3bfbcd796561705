package omp

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// conversation is a transcript with those of its subagents.
type conversation struct {
	file      tail.File
	log       transcript
	subagents map[string]*conversation
}

func newConversation(path string) *conversation {
	return &conversation{file: tail.File{Path: path}, subagents: map[string]*conversation{}}
}

func (c *conversation) subagentFolder() string { return strings.TrimSuffix(c.file.Path, ".jsonl") }

func (c *conversation) readSubagents(ctx context.Context) error {
	entries, _ := os.ReadDir(c.subagentFolder()) // it need not exist
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".jsonl" || name == "changes.jsonl" {
			continue
		}
		sub := c.subagents[name]
		if sub == nil {
			sub = newConversation(filepath.Join(c.subagentFolder(), name))
			c.subagents[name] = sub
		}
		if err := sub.file.Read(ctx, &sub.log); err != nil {
			return err
		}
		if err := sub.readSubagents(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (c *conversation) facts() session.Facts {
	f := c.log.Facts()
	f.Title = c.log.title()
	f.Skipped = c.file.Skipped
	if c.file.Partial() {
		return provider.WithoutTotals(f)
	}
	var edits provider.Edits
	edits.Merge(c.log.Edits())
	c.addSubagents(&f, &edits, c.log.created)
	f.Changes = edits.Changes()
	return f
}

// addSubagents adds the numbers of those that began after the conversation did. A fork has copies of older ones.
func (c *conversation) addSubagents(f *session.Facts, edits *provider.Edits, since time.Time) {
	for _, name := range slices.Sorted(maps.Keys(c.subagents)) { // so that the cost is rounded in one way
		sub := c.subagents[name]
		if sub.log.created.Before(since) {
			continue
		}
		own := sub.log.Facts()
		f.Tokens = provider.Sum(f.Tokens, own.Tokens)
		f.Recorded = provider.Latest(f.Recorded, own.Recorded)
		if f.CostUSD != nil && own.CostUSD != nil {
			f.CostUSD = new(*f.CostUSD + *own.CostUSD)
		}
		edits.Merge(sub.log.Edits())
		sub.addSubagents(f, edits, since)
	}
}
