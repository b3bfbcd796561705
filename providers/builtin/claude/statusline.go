package claude

import (
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// Integration implements [provider.Integrator]. Hooks would add nothing to the status file.
func (cli) Integration(s provider.Site) provider.Integration {
	return provider.Integration{
		Adds:       "live cost, context size and rate limits",
		Then:       "With any status line, Claude Code drops the key hints below its prompt.",
		Path:       filepath.Join(s.Home, "settings.json"),
		StatusLine: true,
	}
}

// Trim is the [provider.Trim] of the status line's input.
func Trim(payload []byte, now time.Time) provider.Note {
	line := gjson.ParseBytes(payload)
	n := provider.Note{Conversation: line.Get("session_id").Str}
	if cost := line.Get("cost.total_cost_usd"); cost.Type == gjson.Number {
		n.CostUSD = &cost.Num
	}
	if size := line.Get("context_window.context_window_size").Int(); size > 0 {
		n.Context = &session.Context{Size: size}
	}
	for _, window := range []struct {
		key     string
		minutes int
	}{{"five_hour", 5 * 60}, {"seven_day", 7 * 24 * 60}} {
		given := line.Get("rate_limits." + window.key)
		used := given.Get("used_percentage")
		if used.Type != gjson.Number {
			continue
		}
		limit := session.Limit{WindowMinutes: window.minutes, UsedPercent: used.Num, At: now}
		if resets := given.Get("resets_at").Int(); resets > 0 {
			limit.ResetsAt = time.Unix(resets, 0)
		}
		n.Limits = append(n.Limits, limit)
	}
	return n
}

// statusLine is the newest note from the status line.
type statusLine struct{ last provider.Note }

// hear asks the alarm for notes, and takes in the one that set it off.
func (s *statusLine) hear(alarm *provider.Alarm, notes <-chan provider.Note) {
	alarm.Notes = notes
	if n := alarm.Note; n != nil && !n.At.Before(s.last.At) {
		s.last = *n
	}
}

// complete adds the figures that no file has. Limits are the account's, and the rest the conversation's.
func (s *statusLine) complete(f *session.Facts) {
	f.Limits = s.last.Limits
	if s.last.Conversation != f.Conversation {
		return
	}
	if s.last.CostUSD != nil {
		f.CostUSD = s.last.CostUSD
	}
	if f.Context != nil && s.last.Context != nil {
		f.Context = &session.Context{Used: f.Context.Used, Size: s.last.Context.Size}
	}
}
