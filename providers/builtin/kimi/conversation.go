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
	// told is the date of the last dialog that was passed on.
	told time.Time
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
	r.Wait.AddPaths(c.state.Path, filepath.Join(c.dir, "agents"))
	subagents := c.listSubagents()
	all := append([]*agent{&c.main}, subagents...)
	partial := false
	for _, a := range all {
		a.dir = c.state.Get("cwd").Str
		if err := a.file.Follow(ctx, &a.wire); err != nil {
			return r, err
		}
		r.Wait.AddPaths(a.file.Path)
		partial = partial || a.file.Partial()
	}
	r.Verdict = c.main.decide(turn.Context{Opened: opened, ShowsWork: c.process.ShowsWork()}, now)
	for _, a := range subagents {
		r.Verdict = r.Verdict.With(a.decide(turn.Context{Opened: opened}, now))
	}
	r.Verdict.Transcript = c.withoutPastDialog(r.Verdict.Transcript)
	r.Facts = c.facts(all)
	if partial {
		r.Facts = provider.WithoutTotals(r.Facts)
		r.Wait.AddDeadline(now)
	}
	return r, nil
}

func (a *agent) decide(known turn.Context, now time.Time) turn.Verdict {
	known.Step = a.steps.Claim(a.turn.Latest().Start)
	return a.judge.Decide(&a.turn, known, now)
}

// withoutPastDialog takes a new dialog for work if the screen has shown work since. On a busy
// machine the log may tell of a dialog only once it has been answered, which is no second alert.
func (c *conversation) withoutPastDialog(claim session.Claim) session.Claim {
	const drawnWithin = 500 * time.Millisecond
	if !claim.States.Within(session.Blocked) || claim.At.Equal(c.told) {
		return claim
	}
	if c.process.ShowsWork() {
		seen, _ := c.process.Active()
		if seen.After(claim.At.Add(drawnWithin)) {
			claim.States = session.SetOf(session.Running)
			return claim
		}
	}
	c.told = claim.At
	return claim
}

// listSubagents returns each agent that has a folder beside the main one's.
func (c *conversation) listSubagents() []*agent {
	var found []*agent
	folder := filepath.Join(c.dir, "agents")
	entries, _ := os.ReadDir(folder) // no folder, no subagents
	for _, entry := range entries {
		name := entry.Name()
		if name == "main" || !entry.IsDir() {
			continue
		}
		if c.subagents[name] == nil {
			c.subagents[name] = &agent{file: tail.File{Path: filepath.Join(folder, name, filepath.Base(mainLog))}}
		}
		found = append(found, c.subagents[name])
	}
	return found
}

func (c *conversation) facts(agents []*agent) session.Facts {
	f := session.Facts{
		Conversation: filepath.Base(c.dir), Title: titleOf(c.state.Result), Model: c.main.model, Basis: session.Basis{Since: c.main.firstSpent},
	}
	var edits provider.Edits
	for _, a := range agents {
		f.Tokens = provider.Sum(f.Tokens, a.tokens)
		f.Skipped += a.file.Skipped
		f.Recorded = provider.Latest(f.Recorded, a.recorded)
		edits.Merge(&a.edits.Edits)
	}
	f.Changes = edits.Changes()
	return f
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
