package claude

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/internal/provider"
	"agentdeck/providers/internal/tail"
)

// conversation is one session id's transcript, and those of its subagents.
type conversation struct {
	id        string
	main      log
	subagents map[string]*log // by file name
}

type log struct {
	file tail.File
	transcript
}

// newConversation takes an empty path for a transcript that does not exist yet.
func newConversation(id, path string) *conversation {
	return &conversation{id: id, main: log{file: tail.File{Path: path}}, subagents: map[string]*log{}}
}

// locate returns the path of a session's transcript, or "". The folder's name
// is a lossy form of wherever the session first ran, so each is tried.
func locate(home, id string) (path string) {
	if id == "" || id != filepath.Base(id) {
		return ""
	}
	projects := filepath.Join(home, "projects")
	folders, _ := os.ReadDir(projects) // no folder, no transcript
	var newest time.Time
	for _, folder := range folders {
		candidate := filepath.Join(projects, folder.Name(), id+".jsonl")
		if info, err := os.Stat(candidate); err == nil && info.ModTime().After(newest) {
			path, newest = candidate, info.ModTime()
		}
	}
	return path
}

func (c *conversation) exists() bool {
	_, err := os.Stat(c.main.file.Path)
	return err == nil
}

func (c *conversation) subagentDir() string {
	return filepath.Join(strings.TrimSuffix(c.main.file.Path, ".jsonl"), "subagents")
}

// paths lists what to watch.
func (c *conversation) paths() []string {
	if c.main.file.Path == "" {
		return nil
	}
	return []string{c.main.file.Path, c.subagentDir()}
}

// read takes in the new records. A transcript that cannot be read costs only what it would have said.
func (c *conversation) read(ctx context.Context) error {
	if c.main.file.Path == "" {
		return nil
	}
	c.main.read(ctx)
	entries, _ := os.ReadDir(c.subagentDir()) // no folder, no subagents
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".jsonl" {
			continue
		}
		if c.subagents[name] == nil {
			c.subagents[name] = &log{file: tail.File{Path: filepath.Join(c.subagentDir(), name)}}
		}
		c.subagents[name].parent = &c.main.totals
		c.subagents[name].read(ctx)
	}
	return ctx.Err()
}

func (l *log) read(ctx context.Context) {
	if l.file.Read(ctx, &l.transcript) != nil {
		*l = log{file: tail.File{Path: l.file.Path}}
	}
}

// openCalls lists the calls made after since that have no result: the main
// agent's in order, and then the subagents', newest first.
func (c *conversation) openCalls(since time.Time) []call {
	var calls []call
	for _, sub := range c.subagents {
		calls = append(calls, sub.turn.calls...)
	}
	slices.SortFunc(calls, func(a, b call) int {
		if order := b.at.Compare(a.at); order != 0 {
			return order
		}
		return strings.Compare(a.id, b.id)
	})
	// A subagent that is killed leaves its call open.
	calls = slices.DeleteFunc(calls, func(open call) bool { return open.at.Before(c.main.turn.start) })
	return slices.DeleteFunc(slices.Concat(c.main.turn.calls, calls), func(open call) bool { return open.at.Before(since) })
}

// facts totals the transcripts.
func (c *conversation) facts() session.Facts {
	f := session.Facts{Conversation: c.id, Model: c.main.model, CostUSD: c.main.cost}
	var tokens session.Tokens
	var edits provider.Edits
	add := func(l *log) {
		tokens = tokens.Add(l.tokens)
		edits.Merge(&l.edits)
		f.Skipped += l.file.Skipped
		f.Recorded = provider.Latest(f.Recorded, l.recorded)
	}
	add(&c.main)
	for _, sub := range c.subagents {
		add(sub)
	}
	if tokens != (session.Tokens{}) {
		f.Tokens = &tokens
	}
	if c.main.context > 0 {
		f.Context = &session.Context{Used: c.main.context}
	}
	f.Changes = edits.Changes()
	return f
}
