package copilot

import (
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// totals are the numbers that need every record.
type totals struct {
	// run is what the process that has the conversation has spent, and before what earlier ones have.
	run, before spending
	// perCall is set once a call of the model has had its usage logged. Earlier versions log only a run's total, at its end.
	perCall bool
	// lost is set if such a run was killed.
	lost   bool
	rewind rewind
	edits  provider.Edits
}

type spending struct {
	tokens  session.Tokens
	replies int64
}

// tokens returns the total, or nil if there is none, or only a part of it is known.
func (t *totals) tokens() *session.Tokens {
	sum := t.logged().Add(t.rewind.cut)
	if t.lost || t.rewind.unread || t.uncounted() || sum == (session.Tokens{}) {
		return nil
	}
	return &sum
}

func (t *totals) logged() session.Tokens { return t.before.tokens.Add(t.run.tokens) }

// uncounted reports whether this run has had replies whose usage is not logged yet.
func (t *totals) uncounted() bool { return !t.perCall && t.run.replies > 0 }

// dropCopied forgets the totals so far, which a fork has copied.
func (t *totals) dropCopied() { *t = totals{perCall: t.perCall} }

// endRun takes the end of a process, with its totals by model if it logged them.
func (t *totals) endRun(metrics gjson.Result) {
	var logged spending
	for _, model := range metrics.ForEach {
		logged.tokens = logged.tokens.Add(parseTokens(model.Get("usage")))
		logged.replies += model.Get("requests.count").Int()
	}
	// Some versions carry the earlier runs' totals on.
	cumulative := logged.replies >= t.before.replies+t.run.replies && logged.tokens.Input >= t.before.tokens.Input
	switch {
	case t.perCall, t.run.replies == 0 && logged.tokens == session.Tokens{}:
		t.before.tokens = t.before.tokens.Add(t.run.tokens)
	case logged.tokens == session.Tokens{}:
		t.lost = true
	case cumulative:
		t.before.tokens = logged.tokens
	default:
		t.before.tokens = t.before.tokens.Add(logged.tokens)
	}
	t.before.replies += t.run.replies
	t.run = spending{}
}

// parseTokens reads a usage, whose input already includes the cache.
func parseTokens(usage gjson.Result) session.Tokens {
	return session.Tokens{Input: usage.Get("inputTokens").Int(), Cached: usage.Get("cacheReadTokens").Int(), Output: usage.Get("outputTokens").Int()}
}

// countUsage counts one call of a model.
func (l *events) countUsage(usage gjson.Result, fillsContext bool) {
	tokens := parseTokens(usage)
	l.run.tokens = l.run.tokens.Add(tokens)
	if fillsContext {
		l.context = session.Context{Used: tokens.Input, Size: usage.Get("maxPromptTokens").Int()}
	}
}

// countEdits counts a tool's result. Its line counts cover all its files.
func (l *events) countEdits(result gjson.Result) {
	files := result.Get("fileEdits.#.path").Array()
	added, removed := provider.Unknown, provider.Unknown
	metrics := result.Get("toolTelemetry.metrics")
	if metrics.Get("linesAdded").Exists() {
		added, removed = int(metrics.Get("linesAdded").Int()), int(metrics.Get("linesRemoved").Int())
		if len(files) == 0 && result.Get("success").Bool() { // earlier versions list them in a string
			files = gjson.Parse(result.Get("toolTelemetry.restrictedProperties.filePaths").String()).Array()
		}
	}
	for _, file := range files {
		l.edits.Add(l.cwd, strings.Clone(file.Str), added, removed)
		added, removed = 0, 0
	}
}
