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

// Folder is the last part of dir, safe to show. dir may be a path of another system.
func Folder(dir string) string {
	trimmed := strings.TrimRight(dir, `/\`)
	if trimmed == "" {
		return dir
	}
	return session.PrintablePath(trimmed[strings.LastIndexAny(trimmed, `/\`)+1:])
}

// Count writes a number as the deck does: "25.4k".
func Count(n int64) string { return string(appendCount(nil, n)) }

// Cost writes an amount as the deck does: "$6.96".
func Cost(usd float64) string { return string(appendCost(nil, usd)) }
