package copilot

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"go.yaml.in/yaml/v3"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// conversation is one folder under session-state.
type conversation struct {
	id, dir string
	// heldAt is when the process took it up, and shownAt when it last came on screen.
	heldAt, shownAt time.Time
	workedAt        time.Time // when its flag was last set
	logged          bool      // the process's log has named it
	file            tail.File
	workspace       workspace
	judge           turn.Judge
	events
}

// workspace is the file workspace.yaml.
type workspace struct {
	ID  string
	Cwd string
	// Name is the first prompt, word for word, unless UserNamed is set.
	Name      string
	UserNamed bool `yaml:"user_named"`
}

func (w workspace) title() string {
	name := provider.Name{Text: w.Name}
	if w.UserNamed {
		name.Origin = provider.Named
	}
	return provider.Title(name)
}

func newConversation(home, id string, at time.Time) *conversation {
	dir := filepath.Join(home, "session-state", id)
	return &conversation{id: id, dir: dir, heldAt: at, shownAt: at, file: tail.File{Path: filepath.Join(dir, "events.jsonl")}}
}

func (c *conversation) workspacePath() string { return filepath.Join(c.dir, "workspace.yaml") }

// lockedBy ignores a lock that an earlier process with the same pid left behind.
func (c *conversation) lockedBy(a provider.Agent) bool {
	info, err := os.Stat(filepath.Join(c.dir, "inuse."+strconv.Itoa(a.OwnPID())+".lock"))
	return err == nil && a.Started.Before(info.ModTime().Add(clockSlack))
}

// read takes in what is new. A file that cannot be read costs only what it would have said.
func (c *conversation) read(ctx context.Context) {
	if err := c.file.Read(ctx, &c.events); err != nil {
		c.file = tail.File{Path: c.file.Path}
		c.events = events{}
	}
	if c.rewind.unread {
		_ = c.rewind.read(ctx, filepath.Join(c.dir, "..", "..", "session-store.db"), c.id) // no total is shown until it succeeds
	}
	c.readWorkspace()
}

func (c *conversation) readWorkspace() {
	data, err := tail.ReadFile(c.workspacePath())
	if err != nil {
		return
	}
	var w workspace
	err = yaml.Unmarshal(data, &w)
	if err == nil && w.ID != "" {
		c.workspace = w
	}
}

// facts has no cost, since the CLI gives none in money.
func (c *conversation) facts() session.Facts {
	f := session.Facts{
		Conversation: c.id, Title: c.workspace.title(), Folder: c.workspace.Cwd, Model: c.model,
		Tokens: c.tokens(), Changes: c.edits.Changes(), Skipped: c.file.Skipped, Recorded: c.recorded,
		Basis: session.Basis{Since: c.firstSpent},
	}
	if c.context.Used > 0 {
		f.Context = new(c.context)
	}
	if c.file.Partial() {
		return provider.WithoutTotals(f)
	}
	return f
}
