package gemini

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// conversation is a chat and its subagents' chats.
type conversation struct {
	chat
	main log
	// folder holds the subagents' chats, once there are any.
	folder    string
	subagents map[string]*log
}

type log struct {
	transcript
	file tail.File
}

func newConversation(c chat, dir string) *conversation {
	main := log{transcript: transcript{dir: dir}, file: tail.File{Path: c.path}}
	return &conversation{chat: c, main: main, subagents: map[string]*log{}}
}

// follow is read, after a preview of a long chat. See [tail.File.Follow].
func (c *conversation) follow(ctx context.Context) error {
	previewed := c.main.file.Preview(ctx, &c.main.transcript)
	if previewed {
		return ctx.Err()
	}
	return c.read(ctx)
}

func (c *conversation) read(ctx context.Context) error {
	if err := c.main.file.Read(ctx, &c.main.transcript); err != nil {
		return err
	}
	if c.folder == "" {
		c.folder = c.findFolder()
	}
	entries, _ := os.ReadDir(c.folder) // missing is empty
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".jsonl" {
			continue
		}
		if c.subagents[name] == nil {
			c.subagents[name] = &log{transcript: transcript{dir: c.main.dir}, file: tail.File{Path: filepath.Join(c.folder, name)}}
		}
		sub := c.subagents[name]
		if err := sub.file.Read(ctx, &sub.transcript); err != nil {
			sub.file.Skipped = max(1, sub.file.Skipped)
		}
	}
	return nil
}

// findFolder goes by the file's name, since the header with the whole id may be missing.
func (c *conversation) findFolder() string {
	chats := filepath.Dir(c.path)
	entries, _ := os.ReadDir(chats) // missing is empty
	for _, entry := range entries {
		if entry.IsDir() && c.short != "" && strings.HasPrefix(entry.Name(), c.short) {
			return filepath.Join(chats, entry.Name())
		}
	}
	return ""
}

func (c *conversation) facts() session.Facts {
	t := &c.main
	f := session.Facts{Title: t.title(), Model: t.model, Context: t.context, Conversation: t.id, Basis: session.Basis{Since: t.firstSpent}}
	var edits provider.Edits
	add := func(l *log) {
		f.Tokens = provider.Sum(f.Tokens, l.tokens)
		f.Skipped += l.file.Skipped
		f.Recorded = provider.Latest(f.Recorded, l.recorded)
		edits.Merge(&l.edits)
	}
	add(t)
	for _, sub := range c.subagents {
		add(sub)
	}
	f.Changes = edits.Changes()
	if t.file.Partial() {
		return provider.WithoutTotals(f)
	}
	return f
}

// shells lists the commands that still run in the background of the process agent, which started at some time.
func (c *conversation) shells(agent int, started time.Time) []session.Key {
	var keys []session.Key
	for _, pid := range c.main.shells {
		// A process that started at another time has only inherited the pid.
		p, err := proc.SeenBy(agent, pid)
		if err == nil && p.Started.After(started) && p.Started.Before(c.main.recorded.Add(clockSlack)) {
			keys = append(keys, p.Key())
		}
	}
	return keys
}
