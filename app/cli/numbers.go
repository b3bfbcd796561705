package cli

import (
	"fmt"
	"strings"
	"time"

	"agentdeck/core/session"
)

// numbers are an agent's numbers as they are printed, with a dash for each that is not known.
type numbers struct{ in, out, cost, changes string }

func formatNumbers(tokens *session.Tokens, costUSD *float64, changes *session.Changes) numbers {
	n := numbers{in: "-", out: "-", cost: "-", changes: "-"}
	if tokens != nil {
		n.in = fmt.Sprint(tokens.Input)
		n.out = fmt.Sprint(tokens.Output)
	}
	if costUSD != nil {
		n.cost = fmt.Sprintf("$%.4f", *costUSD)
	}
	if changes != nil {
		n.changes = fmt.Sprintf("F%d +%s -%s", changes.Files, formatCount(changes.Added), formatCount(changes.Removed))
	}
	return n
}

// columns returns the cells under IN, OUT, COST and CHANGES.
func (n numbers) columns() string {
	return strings.Join([]string{n.in, n.out, n.cost, n.changes}, "\t")
}

func formatCount(n *int) string {
	if n == nil {
		return "?"
	}
	return fmt.Sprint(*n)
}

// elapsed is the time between two moments, in whole seconds.
func elapsed(from, to time.Time) string { return max(0, to.Sub(from)).Truncate(time.Second).String() }
