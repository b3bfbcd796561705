package grok

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// decisionDelay is how long a request for permission may be open without a dialog. Every call makes one.
const decisionDelay = time.Second

// conversation is one folder below sessions.
type conversation struct {
	dir string
	// dialogsShow reports whether its dialogs are on a screen that is read.
	dialogsShow func() bool

	eventFile, updateFile tail.File
	events                events
	updates               updates
	sharedFile            tail.File
	rewinds               rewinds
	judge                 turn.Judge
	summary, usage        follow.Document
	title                 cachedTitle
	subagents             map[string]*conversation // those at work
	// subagentEdits are those of the subagents that have finished, whose ids are in counted.
	subagentEdits provider.Edits
	counted       map[string]bool
}

func newConversation(dir string, dialogsShow func() bool) *conversation {
	return &conversation{
		dir: dir, dialogsShow: dialogsShow, subagents: map[string]*conversation{}, counted: map[string]bool{},
		eventFile:  tail.File{Path: filepath.Join(dir, "events.jsonl")},
		updateFile: tail.File{Path: filepath.Join(dir, updatesName)},
		sharedFile: tail.File{Path: filepath.Join(dir, "..", "..", "..", "logs", "unified.jsonl")},
		rewinds:    rewinds{conversation: filepath.Base(dir)},
		summary:    follow.Document{Path: filepath.Join(dir, summaryName)},
		usage:      follow.Document{Path: filepath.Join(dir, "usage.json")},
	}
}

// Read implements [follow.Conversation].
func (c *conversation) Read(ctx context.Context, opened, now time.Time) (r follow.Reading, _ error) {
	r.Wait.AddPaths(c.eventFile.Path, c.updateFile.Path, c.summary.Path, c.usage.Path)
	c.summary.Read()
	c.usage.Read()
	c.updates.forked = c.summary.Get("forked_at").Time()
	if err := c.eventFile.Read(ctx, &c.events); err != nil {
		return r, err
	}
	if err := c.updateFile.Follow(ctx, &c.updates); err != nil {
		return r, err
	}
	if err := c.endRewoundTurn(ctx, &r.Wait); err != nil {
		return r, err
	}
	step, decidedBy := c.step(now)
	r.Wait.AddDeadline(decidedBy)
	r.Verdict = c.judge.Decide(&c.events.turn, turn.Context{Opened: opened, Step: step}, now)
	if r.Verdict.Transcript.States.Has(session.Error) && !c.updates.failedAt.Before(r.Verdict.Start) {
		r.Verdict.Transcript.Failure = c.updates.failure
	}
	if err := c.readSubagents(ctx, &r, opened, now); err != nil {
		return r, err
	}
	r.Facts = c.facts()
	if c.updateFile.Partial() {
		r.Facts = provider.WithoutTotals(r.Facts)
		r.Wait.AddDeadline(now)
	}
	return r, nil
}

// endRewoundTurn ends an open turn that the person has taken back.
func (c *conversation) endRewoundTurn(ctx context.Context, wait *provider.Wait) error {
	if !c.events.turn.Open() || c.updates.isSubagent {
		return nil
	}
	wait.AddPaths(c.sharedFile.Path)
	if err := c.sharedFile.Read(ctx, &c.rewinds); err != nil {
		return err
	}
	if c.rewinds.latest.After(c.events.turn.Latest().Start) {
		c.events.turn.End(turn.Interrupted, c.rewinds.latest)
	}
	return nil
}

// step says what the open turn is doing, and when time alone changes that.
func (c *conversation) step(now time.Time) (step session.Claim, recheck time.Time) {
	step = c.events.steps.Claim(c.events.turn.Latest().Start)
	step.Retrying = c.updates.retriedAt.After(provider.Latest(c.events.answeredAt, c.events.turn.Latest().Start))
	if !step.States.Has(session.NeedsApproval) {
		return step, time.Time{}
	}
	decidedBy := step.At.Add(decisionDelay)
	switch {
	case c.dialogsShow(): // in auto mode a model decides, however long that takes
		step.States = session.ToolOpen
	case provider.Upcoming(decidedBy, now):
		step.States = session.SetOf(session.Running)
		return step, decidedBy
	}
	return step, time.Time{}
}

// readSubagents joins their verdicts to the reading's. One that has finished is read once more, for its edits.
func (c *conversation) readSubagents(ctx context.Context, r *follow.Reading, opened, now time.Time) error {
	for _, id := range slices.Sorted(maps.Keys(c.updates.subagents)) {
		if c.counted[id] {
			continue
		}
		if c.subagents[id] == nil {
			dir := follow.Find(filepath.Dir(filepath.Dir(c.dir)), id)
			if dir == "" || dir == c.dir {
				r.Wait.AddPaths(filepath.Dir(c.dir))
				continue
			}
			c.subagents[id] = newConversation(dir, c.dialogsShow)
			c.subagents[id].updates.isSubagent = true
		}
		sub := c.subagents[id]
		read, err := sub.Read(ctx, opened, now)
		if err != nil {
			return err
		}
		r.Verdict = r.Verdict.With(read.Verdict)
		r.Wait.Add(read.Wait)
		if c.updates.subagents[id] == finished && !read.Verdict.UnderWay() && !sub.updateFile.Partial() {
			c.subagentEdits.Merge(&sub.updates.edits)
			c.counted[id] = true
			delete(c.subagents, id)
		}
	}
	return nil
}

func (c *conversation) facts() session.Facts {
	f := session.Facts{
		Conversation: filepath.Base(c.dir), Title: c.title.of(c.dir, c.summary.Result, c.updates.prompts),
		Folder: c.summary.Get("info.cwd").Str, Model: cmp.Or(c.events.model, c.updates.model),
		Skipped: c.eventFile.Skipped + c.updateFile.Skipped, Recorded: provider.Latest(c.events.recorded, c.updates.recorded),
	}
	var edits provider.Edits
	edits.Merge(&c.updates.edits)
	edits.Merge(&c.subagentEdits)
	f.Changes = edits.Changes()
	spent := c.spent()
	f.Tokens = spent.Tokens
	f.Basis.Since = spent.First
	return f
}

// spent returns the greater of the CLI's two accounts. usage.json lacks a turn that was cut
// short until the next has ended, and the updates lack the subagents that outlived their turn.
func (c *conversation) spent() provider.Spending {
	var saved provider.Spending
	for _, usage := range c.usage.Get("turns").Array() {
		at := usage.Get("endedAt").Time()
		if !at.Before(c.updates.forked) {
			saved.Add(tokensOf(usage), at)
		}
	}
	logged := c.updates.spent
	if logged.Tokens != nil && (saved.Tokens == nil || logged.Tokens.Input > saved.Tokens.Input) {
		return logged
	}
	return saved
}

// tokensOf reads a turn's usage, whose input already includes the cache.
func tokensOf(usage gjson.Result) session.Tokens {
	return session.Tokens{Input: usage.Get("inputTokens").Int(), Cached: usage.Get("cachedReadTokens").Int(), Output: usage.Get("outputTokens").Int()}
}
