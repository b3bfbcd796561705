package kimi

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// conversation is one folder below a workspace.
type conversation struct {
	dir       string
	process   provider.Agent
	state     follow.Document
	main      agent
	subagents map[string]*agent
}

// agent is the main agent of a conversation, or a subagent.
type agent struct {
	file  tail.File
	judge turn.Judge
	wire
}

func newConversation(dir string, process provider.Agent) *conversation {
	return &conversation{
		dir: dir, process: process, state: follow.Document{Path: filepath.Join(dir, stateName)},
		main: agent{file: tail.File{Path: filepath.Join(dir, mainLog)}}, subagents: map[string]*agent{},
	}
}

// Read implements [follow.Conversation].
func (c *conversation) Read(ctx context.Context, opened, now time.Time) (r follow.Reading, _ error) {
	c.state.Read()
	agents := filepath.Join(c.dir, "agents")
	r.Wait.AddPaths(c.state.Path, agents)
	r.Facts = session.Facts{Conversation: filepath.Base(c.dir), Title: titleOf(c.state.Result)}
	var edits provider.Edits
	for _, a := range c.agents(agents) {
		a.dir = c.state.Get("cwd").Str
		if err := a.file.Follow(ctx, &a.wire); err != nil {
			return r, err
		}
		known := turn.Context{Opened: opened, Step: a.steps.Claim(a.turn.Latest().Start)}
		if a == &c.main {
			known.ShowsWork = c.process.ShowsWork()
			r.Verdict = a.judge.Decide(&a.turn, known, now)
		} else {
			r.Verdict = r.Verdict.With(a.judge.Decide(&a.turn, known, now))
		}
		r.Wait.AddPaths(a.file.Path)
		if a.file.Partial() {
			r.Wait.AddDeadline(now)
		}
		r.Facts.Tokens = provider.Sum(r.Facts.Tokens, a.tokens)
		r.Facts.Skipped += a.file.Skipped
		r.Facts.Recorded = provider.Latest(r.Facts.Recorded, a.recorded)
		edits.Merge(&a.edits.Edits)
	}
	r.Facts.Model = c.main.model
	r.Facts.Basis.Since = c.main.firstSpent
	r.Facts.Changes = edits.Changes()
	if !r.Wait.Deadline.IsZero() {
		r.Facts = provider.WithoutTotals(r.Facts)
	}
	return r, nil
}

// agents returns the main agent, and then each that has a folder beside its own.
func (c *conversation) agents(folder string) []*agent {
	all := []*agent{&c.main}
	entries, _ := os.ReadDir(folder) // no folder, no subagents
	for _, entry := range entries {
		name := entry.Name()
		if name == "main" || !entry.IsDir() {
			continue
		}
		if c.subagents[name] == nil {
			c.subagents[name] = &agent{file: tail.File{Path: filepath.Join(folder, name, filepath.Base(mainLog))}}
		}
		all = append(all, c.subagents[name])
	}
	return all
}

// titleOf reads a state.json. A title of any other kind is the start of a prompt.
func titleOf(state gjson.Result) string {
	name := provider.Name{Text: state.Get("title").Str}
	switch state.Get("titleKind").Str {
	case "custom":
		name.Origin = provider.Named
	case "generated":
		name.Origin = provider.Generated
	}
	return provider.Title(name)
}

// History implements [provider.Historian].
func (cli) History(ctx context.Context, a provider.Agent, q provider.Query) ([]session.Past, error) {
	read := func(path string) session.Past {
		state := provider.ReadJSON(path)
		if state.Get("archived").Bool() || !state.Get("lastPrompt").Exists() {
			return session.Past{}
		}
		return session.Past{ID: follow.FolderName(path), Dir: state.Get("cwd").Str, Title: titleOf(state)}
	}
	return provider.Archive{Root: a.Home, Pattern: "sessions/*/*/" + stateName, ID: follow.FolderName, Read: read}.Search(ctx, q)
}
