package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"agentdeck/app/fan/fanclient"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

func fanCompareCommand() *cobra.Command {
	var f chosenFan
	return f.command(&cobra.Command{
		Use:     "compare",
		Short:   "Show each attempt's state, changes, numbers and last check",
		Example: "  agentdeck fan compare\n  agentdeck fan compare --fan fan-2 --json",
		Args:    arguments(0, 0),
	}, f.compare)
}

func (f *chosenFan) compare(cmd *cobra.Command, _ []string) error {
	comparison, err := f.fans.Compare(cmd.Context(), f.fan)
	if err != nil {
		return err
	}
	return f.print(cmd, comparison, func(w io.Writer) { printComparison(w, comparison) })
}

func printComparison(w io.Writer, c fanclient.Comparison) {
	fmt.Fprintf(w, "%s, from commit %.8s\n", c.Name, c.Base)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "#\tAGENT\tSTATE\tCHANGES\tIN\tOUT\tCOST\tCHECK\tMODEL")
	for _, a := range c.Attempts {
		fmt.Fprintln(table, strings.Join(attemptRow(a), "\t"))
	}
	table.Flush()
	var checks []string
	for _, a := range c.Attempts {
		if a.Check.Command != nil {
			checks = append(checks, session.PrintableCommand(a.Check.Command...))
		}
		for _, note := range attemptNotes(a) {
			fmt.Fprintf(w, "%d: %s\n", a.Number, note)
		}
	}
	if checks != nil {
		fmt.Fprintln(w, "Checked with:", strings.Join(slices.Compact(checks), ", then "))
	}
}

// attemptRow has a dash for each number that is not known.
func attemptRow(a fanclient.AttemptStatus) []string {
	state := a.State.Label()
	switch {
	case a.Dropped:
		state = "DROPPED"
	case a.Ended:
		state = "ENDED"
	}
	changes := "-"
	if a.Changes != nil {
		changes = fmt.Sprintf("F%d +%d -%d", a.Changes.Files, a.Changes.Added, a.Changes.Removed)
	}
	check := "-"
	if a.Check.Command != nil {
		check = checkOutcome(a.Check)
	}
	if a.Outdated {
		check += ", changed since"
	}
	n := formatNumbers(a.Tokens, a.CostUSD, nil)
	return []string{fmt.Sprint(a.Number), agentOf(a.Attempt), state, changes, n.in, n.out, n.cost, check, cmp.Or(a.Model, "-")}
}

// attemptNotes says what has no column.
func attemptNotes(a fanclient.AttemptStatus) []string {
	var notes []string
	switch {
	case a.Prompt == protocol.PromptGiven || a.Dropped:
	case a.Ended:
		notes = append(notes, "its agent ended before it was seen to take the prompt")
	case a.State.Blocked():
		notes = append(notes, "the prompt waits until you answer: agentdeck focus "+a.Session)
	default:
		notes = append(notes, "its agent has not taken the prompt yet")
	}
	if a.Moved {
		notes = append(notes, "its worktree was moved to "+session.PrintablePath(a.Dir))
	}
	if a.Dropped && !a.Saved {
		notes = append(notes, "its folder is gone, so only its branch is counted")
	}
	if a.Partial {
		notes = append(notes, "its agent ended while AgentDeck was away, and may have used more than is shown")
	}
	if a.Problem != "" {
		notes = append(notes, session.PrintablePath(a.Problem))
	}
	return notes
}

func checkOutcome(c protocol.Check) string {
	if c.Passed {
		return "passed"
	}
	return "FAILED (" + session.Printable(c.Failure, 200) + ")"
}
