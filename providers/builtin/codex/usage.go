package codex

import (
	"cmp"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/tail"
)

// usage counts one response. The running totals beside it are no use, since a fork inherits its parent's.
func (r *rollout) usage(line []byte) {
	id := text(line, "payload.response_id")
	usage := tail.Parse(line).Get("payload.usage")
	ofParent := r.forked && cmp.Or(text(line, "payload.thread_id"), r.id) != r.id
	foreign := r.inherited || ofParent
	repeated := id != "" && slices.Contains(r.responses, id)
	if foreign || repeated || !usage.Get("input_tokens").Exists() {
		return
	}
	r.responses = provider.AppendRecent(r.responses, id)
	r.tokens = provider.Sum(r.tokens, new(parseTokens(usage)))
}

func parseTokens(usage gjson.Result) session.Tokens {
	return session.Tokens{
		Input:  usage.Get("input_tokens").Int(),
		Cached: usage.Get("cached_input_tokens").Int(),
		Output: usage.Get("output_tokens").Int(),
	}
}

// runningTotal counts what the running total has grown by, until a version that logs each response takes over.
func (r *rollout) runningTotal(line []byte) {
	info := tail.Parse(line).Get("payload.info")
	if len(r.responses) > 0 || !info.Get("total_token_usage").Exists() {
		return
	}
	total := parseTokens(info.Get("total_token_usage"))
	before := r.total
	r.total = &total
	spent := total
	switch {
	case r.inherited:
		return
	case before != nil && total.Input >= before.Input: // or else it has started again from zero
		spent = provider.Subtract(total, *before)
	case before == nil && r.forked && !r.task.answered && r.task.returned.IsZero() && len(r.task.calls) == 0:
		return // it only repeats its parent's
	case before == nil && r.forked:
		spent = parseTokens(info.Get("last_token_usage"))
	}
	if spent != (session.Tokens{}) {
		r.tokens = provider.Sum(r.tokens, &spent)
	}
}

// readLevels reads how full the context and the rate limits are. The event repeats, so nothing in it is summed.
func (r *rollout) readLevels(line []byte) {
	info := tail.Parse(line).Get("payload.info")
	tokens := info.Get("last_token_usage.total_tokens")
	if tokens.Exists() {
		r.context = &session.Context{Used: tokens.Int(), Size: info.Get("model_context_window").Int()}
	}
	var limits []session.Limit
	all := tail.Parse(line).Get("payload.rate_limits")
	for _, slot := range []string{"primary", "secondary"} { // either may hold the weekly limit
		window := all.Get(slot)
		used := window.Get("used_percent")
		if !used.Exists() {
			continue
		}
		limit := session.Limit{WindowMinutes: int(window.Get("window_minutes").Int()), UsedPercent: used.Float(), At: r.recorded}
		resets := window.Get("resets_at").Int()
		if resets > 0 {
			limit.ResetsAt = time.Unix(resets, 0)
		}
		limits = append(limits, limit)
	}
	if limits != nil {
		r.limits = limits
	}
}
