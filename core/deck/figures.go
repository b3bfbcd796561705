package deck

import (
	"strings"
	"time"

	"agentdeck/core/session"
)

// Elapsed writes a duration as the deck does: "4m53s".
func Elapsed(d time.Duration) string {
	b, _ := precise.append(nil, max(0, d))
	return string(b)
}

// Figures writes those of a session's numbers that are known, as the deck does: "IN 25.4k  OUT 5.5k  $6.96  F3 +120 -20".
func Figures(s *session.Session) string {
	var parts []string
	if t := s.Tokens; t != nil {
		parts = append(parts, "IN "+string(appendCount(nil, t.Input)), "OUT "+string(appendCount(nil, t.Output)))
	}
	if s.CostUSD != nil {
		parts = append(parts, string(appendCost(nil, *s.CostUSD)))
	}
	if s.Changes != nil {
		parts = append(parts, string(appendChanges(nil, s.Changes)))
	}
	if percent, ok := s.Context.Percent(); ok {
		parts = append(parts, "CTX "+string(appendPercent(nil, percent)))
	}
	return strings.Join(parts, "  ")
}

// Folder is the last part of dir, safe to show. dir may be a path of another system.
func Folder(dir string) string {
	trimmed := strings.TrimRight(dir, `/\`)
	if trimmed == "" {
		return dir
	}
	return session.PrintablePath(trimmed[strings.LastIndexAny(trimmed, `/\`)+1:])
}
