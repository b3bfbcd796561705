// Package claudehook trims what Claude Code gives its integration. It is linked into agentdeck-hook, so it imports little.
package claudehook

import (
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/report"
	"agentdeck/core/session"
)

// windows are those of the account's limits that the status line tells of.
var windows = []struct {
	key     string
	minutes int
}{
	{key: "five_hour", minutes: 5 * 60},
	{key: "seven_day", minutes: 7 * 24 * 60},
}

// Trim is the [hookinput.Trim] of the status line's input.
func Trim(payload []byte, now time.Time) report.Note {
	line := gjson.ParseBytes(payload)
	n := report.Note{Conversation: line.Get("session_id").Str}
	cost := line.Get("cost.total_cost_usd")
	if cost.Type == gjson.Number {
		n.CostUSD = &cost.Num
	}
	size := line.Get("context_window.context_window_size").Int()
	if size > 0 {
		n.Context = &session.Context{Size: size}
	}
	for _, window := range windows {
		given := line.Get("rate_limits." + window.key)
		used := given.Get("used_percentage")
		if used.Type != gjson.Number {
			continue
		}
		limit := session.Limit{WindowMinutes: window.minutes, UsedPercent: used.Num, At: now}
		resets := given.Get("resets_at").Int()
		if resets > 0 {
			limit.ResetsAt = time.Unix(resets, 0)
		}
		n.Limits = append(n.Limits, limit)
	}
	return n
}
