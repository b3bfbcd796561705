package claude

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
	"agentdeck/providers/tail"
)

// conversation is one session id's transcript, and those of its subagents.
type conversation struct {
	id        string
	main      log
	subagents subagents
	// ofSubagents is their sum at the last read.
	ofSubagents summary
	// workflows are the folders of its workflows' runs, each with that run's agents.
	workflows []string
}

type log struct {
	file tail.File
	transcript
}

// newConversation takes an empty path for a transcript that does not exist yet.
func newConversation(id, path string) *conversation {
	c := &conversation{id: id, main: log{file: tail.File{Path: path}}}
	c.subagents = newSubagents(&c.main.totals)
	return c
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
		info, err := os.Stat(candidate)
		if err == nil && info.ModTime().After(newest) {
			path, newest = candidate, info.ModTime()
		}
	}
	return path
}

var unsafeInName = lazy.Regexp(`[^a-zA-Z0-9]`)

// usualPath returns where the transcript of a new session will be, unless its folder's path is very long.
func usualPath(home, dir, id string) string {
	return filepath.Join(home, "projects", unsafeInName().ReplaceAllString(dir, "-"), id+".jsonl")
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
	return append([]string{c.main.file.Path, c.subagentDir()}, c.workflows...)
}

// follow is read, after a preview of a long transcript. See [tail.File.Follow].
func (c *conversation) follow(ctx context.Context, written tail.Written) error {
	previewed := c.main.file.Preview(ctx, &c.main.transcript)
	if previewed {
		return ctx.Err()
	}
	return c.read(ctx, written)
}

// read takes in the new records. A transcript that cannot be read costs only what it would have said.
func (c *conversation) read(ctx context.Context, written tail.Written) error {
	if c.main.file.Path == "" {
		return nil
	}
	c.main.read(ctx)
	workflows := filepath.Join(c.subagentDir(), "workflows")
	c.workflows = c.workflows[:0]
	for _, run := range entryNames(workflows) {
		c.workflows = append(c.workflows, filepath.Join(workflows, run))
	}
	c.subagents.read(ctx, append([]string{c.subagentDir()}, c.workflows...), written)
	c.ofSubagents = c.subagents.sum()
	return ctx.Err()
}

func (l *log) read(ctx context.Context) {
	if err := l.file.Read(ctx, &l.transcript); err != nil {
		*l = log{file: tail.File{Path: l.file.Path}}
	}
}

// openCalls lists the calls made after since that have no result: the main
// agent's in order, and then the subagents', newest first.
func (c *conversation) openCalls(since time.Time) calls {
	others := slices.Clone(c.ofSubagents.calls)
	slices.SortFunc(others, func(a, b call) int { return cmp.Or(b.at.Compare(a.at), strings.Compare(a.id, b.id)) })
	others.removeBefore(c.main.turn.Latest().Start) // a subagent that is killed leaves its call open
	all := slices.Concat(c.main.calls, others)
	all.removeBefore(since)
	return all
}

// facts totals the transcripts.
func (c *conversation) facts() session.Facts {
	all := c.ofSubagents.clone()
	all.add(&c.main)
	f := session.Facts{
		Conversation: c.id,
		Model:        c.main.model,
		CostUSD:      c.main.cost,
		Basis:        session.Basis{Since: c.main.firstSpent, SharedCost: c.main.hasInherited, Carried: all.carried},
		Skipped:      all.skipped,
		Recorded:     all.recorded,
		Changes:      all.edits.Changes(),
	}
	if all.tokens != (session.Tokens{}) {
		f.Tokens = &all.tokens
	}
	if c.main.context > 0 {
		f.Context = &session.Context{Used: c.main.context}
	}
	if c.main.usedUp != nil {
		f.Limits = []session.Limit{*c.main.usedUp}
	}
	return f
}
