package cline

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/provider"
)

const messagesSuffix = ".messages.json"

func messagesName(id string) string { return id + messagesSuffix }

func manifestPath(messages string) string {
	return strings.TrimSuffix(messages, messagesSuffix) + ".json"
}

// terminalFolder returns the working folder of a manifest's conversation, if a person had that in a terminal.
func terminalFolder(manifest gjson.Result) string {
	if manifest.Get("source").Str != "cli" || !manifest.Get("interactive").Bool() {
		return ""
	}
	return strings.Clone(manifest.Get("cwd").Str)
}

// conversation is one folder below sessions.
type conversation struct {
	process            provider.Agent
	manifest, messages follow.Document
	status             session.Claim
	// began is when the manifest last told of a new turn.
	began time.Time
	judge turn.Judge
	fold
}

func newConversation(messages string, process provider.Agent) *conversation {
	return &conversation{process: process, manifest: follow.Document{Path: manifestPath(messages)}, messages: follow.Document{Path: messages}}
}

// Read implements [follow.Conversation].
func (c *conversation) Read(_ context.Context, opened, now time.Time) (r follow.Reading, _ error) {
	r.Wait.AddPaths(c.manifest.Path, c.messages.Path)
	rewritten := c.manifest.Read()
	if c.manifest.Exists() && c.messages.Read() {
		c.fold = foldMessages(c.messages.Get("messages"), c.manifest.Result)
		c.messages.Result = gjson.Result{} // all of the conversation's text
	}
	if rewritten && !c.manifest.Modified().Before(opened) { // a killed process leaves its status behind
		c.takeStatus()
	}
	r.Wait.AddDeadline(c.findUnseenStart(now))
	if c.cleared(opened) {
		r.Verdict = new(turn.Judge).Decide(new(turn.Log), turn.Context{Opened: opened}, now)
	} else {
		r.Verdict = c.decide(opened, now)
		r.Facts = c.facts()
	}
	// It shows a first prompt as work long before it saves that, so until then the screen decides.
	if r.Verdict.Fresh && !r.Verdict.UnderWay() && c.process.HasScreen() {
		r.Verdict = turn.Verdict{Report: session.Claim{Source: session.Report}, Transcript: session.Claim{Source: session.Transcript}}
	}
	return r, nil
}

// cleared reports whether the person has left the conversation with /clear.
func (c *conversation) cleared(opened time.Time) bool {
	status := c.manifest.Get("status").Str
	return (status == "completed" || status == "cancelled") && c.manifest.Get("ended_at").Time().After(opened)
}

func (c *conversation) decide(opened, now time.Time) turn.Verdict {
	log, steps := c.turn, c.steps
	if c.running() && c.began.After(c.recorded) { // a prompt is saved only with its first reply
		log.Begin(turn.Prompt, c.began)
		steps = follow.Steps{}
	}
	known := turn.Context{
		Opened: opened, Step: steps.Claim(log.Latest().Start), ShowsWork: c.process.ShowsWork(),
		Status: c.status, StatusLeads: true, Lag: turn.Settle,
	}
	if c.running() { // a question that lingers on screen is older than its answer
		known.Status.At = provider.Latest(c.status.At, known.Step.At)
	}
	overwritten := statuses[c.manifest.Get("status").Str] == 0
	if overwritten && log.Replied() && c.recorded.After(c.status.At) { // no status will tell of this end
		known.Status = session.Claim{States: session.AtRest, At: c.recorded}
	}
	v := c.judge.Decide(&log, known, now)
	if v.Transcript.States.Has(session.NeedsInput) { // the status stays running at a question
		v.Report = session.Claim{Source: session.Report}
	}
	return v
}

func (c *conversation) running() bool { return c.status.States.Has(session.Running) }

// takeStatus dates the status from when it was first written. The CLI writes each several times, and that is no new alert.
func (c *conversation) takeStatus() {
	states := statuses[c.manifest.Get("status").Str]
	if states.Has(session.Running) && c.status.States == session.AtRest {
		c.began = c.manifest.Modified()
	}
	if states != 0 && (states != c.status.States || c.recorded.After(c.status.At)) {
		c.status = session.Claim{States: states, At: c.manifest.Modified(), Why: "manifest"}
	}
}

// findUnseenStart finds a new turn where no look caught the rest before it, and returns when to look again, or zero.
// The CLI also writes "running" after an approval, and as a turn ends, just before it saves the messages.
func (c *conversation) findUnseenStart(now time.Time) (recheck time.Time) {
	written := c.manifest.Modified()
	if !c.running() || c.manifest.Get("status").Str != "running" || c.steps.Calling() || !written.After(c.messages.Modified()) {
		return time.Time{}
	}
	if sure := written.Add(turn.Settle); provider.Upcoming(sure, now) {
		return sure
	}
	c.began = written
	return time.Time{}
}

// statuses leaves out "failed". Any process writes that over a resumed conversation, since the manifest keeps the first, dead pid.
var statuses = map[string]session.StateSet{
	"running":   1 << session.Running,
	"pending":   1 << session.NeedsApproval,
	"idle":      session.AtRest,
	"completed": session.AtRest,
	"cancelled": session.AtRest,
}

// facts has no title, since the CLI does not tell a name from the prompt that it starts as.
func (c *conversation) facts() session.Facts {
	f := session.Facts{
		Conversation: c.manifest.Get("session_id").Str, Folder: c.manifest.Get("cwd").Str, Model: cmp.Or(c.model, c.manifest.Get("model").Str),
		Changes: c.edits.Changes(), Recorded: c.recorded, Basis: session.Basis{Since: c.first},
	}
	spent := c.manifest.Get("metadata.aggregateUsage")
	if tokens := provider.Subtract(tokensOf(spent), c.copied.Tokens); tokens.Input > 0 {
		f.Tokens = &tokens
	}
	if cost := spent.Get("totalCost").Float() - c.copied.cost; f.Tokens != nil && cost > 0 { // a model with no prices costs 0
		f.CostUSD = &cost
	}
	return f
}

// History implements [provider.Historian].
func (cli) History(ctx context.Context, a provider.Agent, q provider.Query) ([]session.Past, error) {
	read := func(path string) session.Past { // a subagent's file has no manifest
		manifest := provider.ReadJSON(manifestPath(path))
		if manifest.Get("prompt").Str == "" {
			return session.Past{}
		}
		return session.Past{ID: follow.FolderName(path), Dir: terminalFolder(manifest)}
	}
	return provider.Archive{Root: dataFolder(a), Pattern: "sessions/*/*" + messagesSuffix, ID: follow.FolderName, Read: read}.Search(ctx, q)
}
