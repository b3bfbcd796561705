package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"agentdeck/app/fan"
	"agentdeck/app/fan/git"
	"agentdeck/core/session"
)

// standing is an attempt, with what git says of it.
type standing struct {
	fan.Attempt
	Dropped bool         `json:"dropped,omitempty"`
	Changes *git.Changes `json:"changes,omitempty"`
	// Outdated is set if its files have changed since its check began.
	Outdated bool `json:"check_outdated,omitempty"`
	// Problem says why its changes are not known.
	Problem string `json:"problem,omitempty"`
}

func fanCompareCommand() *cobra.Command {
	var f fanner
	return f.command(&cobra.Command{
		Use:     "compare",
		Short:   "Show each attempt's state, changes, numbers and last check",
		Example: "  agentdeck fan compare\n  agentdeck fan compare --fan fan-2 --json",
		Args:    arguments(0, 0),
	}, f.compare)
}

func (f *fanner) compare(cmd *cobra.Command, _ []string) error {
	ctx := cmd.Context()
	repo, discard, err := f.repo.WithTempObjects()
	if err != nil {
		return err
	}
	defer discard()
	c := struct {
		fan.Fan
		Attempts []standing `json:"attempts"`
	}{Fan: f.fan}
	for _, a := range f.fan.Attempts {
		tree, gone, err := filesOf(ctx, repo, a)
		s := standing{Attempt: a, Dropped: gone, Outdated: a.Check.Tree != "" && a.Check.Tree != tree}
		if err == nil {
			s.Changes, err = repo.Changes(ctx, f.fan.Base, tree)
		}
		if err != nil {
			s.Problem = err.Error()
		}
		c.Attempts = append(c.Attempts, s)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return f.print(cmd, c, func(w io.Writer) { printStandings(w, f.fan, c.Attempts) })
}

func printStandings(w io.Writer, f fan.Fan, all []standing) {
	fmt.Fprintf(w, "%s, from commit %.8s\n", f.Name, f.Base)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "#\tAGENT\tSTATE\tCHANGES\tIN\tOUT\tCOST\tCHECK\tMODEL")
	for _, s := range all {
		fmt.Fprintln(table, strings.Join(s.row(), "\t"))
	}
	table.Flush()
	var checks []string
	for _, s := range all {
		if s.Check.Command != nil {
			checks = append(checks, commandLine(s.Check.Command...))
		}
		for _, note := range s.notes() {
			fmt.Fprintf(w, "%d: %s\n", s.Number, note)
		}
	}
	if checks != nil {
		fmt.Fprintln(w, "Checked with:", strings.Join(slices.Compact(checks), ", then "))
	}
}

// row has a dash for each number that is not known.
func (s standing) row() []string {
	state, changes, in, out, cost, check := s.State.Label(), "-", "-", "-", "-", "-"
	if s.Dropped {
		state = "DROPPED"
	} else if s.Ended {
		state = "ENDED"
	}
	if c := s.Changes; c != nil {
		changes = fmt.Sprintf("F%d +%d -%d", c.Files, c.Added, c.Removed)
	}
	if s.Tokens != nil {
		in, out = fmt.Sprint(s.Tokens.Input), fmt.Sprint(s.Tokens.Output)
	}
	if s.CostUSD != nil {
		cost = fmt.Sprintf("$%.4f", *s.CostUSD)
	}
	if s.Check.Command != nil {
		check = outcome(s.Check)
	}
	if s.Outdated {
		check += ", changed since"
	}
	return []string{fmt.Sprint(s.Number), agentOf(s.Attempt), state, changes, in, out, cost, check, cmp.Or(s.Model, "-")}
}

// notes says what has no column.
func (s standing) notes() (notes []string) {
	switch {
	case s.Prompt == fan.Given || s.Dropped:
	case s.Ended:
		notes = append(notes, "its agent ended before it was seen to take the prompt")
	case s.State.Blocked():
		notes = append(notes, "the prompt waits until you answer: agentdeck focus "+s.Session)
	default:
		notes = append(notes, "its agent has not taken the prompt yet")
	}
	if s.Moved {
		notes = append(notes, "its worktree was moved to "+plainPath(s.Dir))
	}
	if s.Dropped && !s.Saved {
		notes = append(notes, "its folder is gone, so only its branch is counted")
	}
	if s.Partial {
		notes = append(notes, "its agent ended while AgentDeck was away, and may have used more than is shown")
	}
	if s.Problem != "" {
		notes = append(notes, plainPath(s.Problem))
	}
	return notes
}

func outcome(c fan.Check) string {
	if c.Passed {
		return "passed"
	}
	return "FAILED (" + session.Printable(c.Failure, 200) + ")"
}

func fanDiffCommand() *cobra.Command {
	var f fanner
	var stat bool
	cmd := f.command(&cobra.Command{
		Use:     "diff A [B]",
		Short:   "Show how attempt B differs from attempt A, or what A alone has changed",
		Example: "  agentdeck fan diff 1 3\n  agentdeck fan diff 2 --stat",
		Args:    arguments(1, 2),
	}, func(cmd *cobra.Command, args []string) error { return f.diff(cmd, args, stat) })
	cmd.Flags().BoolVar(&stat, "stat", false, "only count the lines of each file")
	return cmd
}

func (f *fanner) diff(cmd *cobra.Command, args []string, stat bool) error {
	repo, discard, err := f.repo.WithTempObjects()
	if err != nil {
		return err
	}
	defer discard()
	from, to := "", f.fan.Base
	for _, arg := range args {
		a, err := f.attempt(arg)
		if err != nil {
			return err
		}
		from = to
		if to, _, err = filesOf(cmd.Context(), repo, *a); err != nil {
			return err
		}
	}
	format := "--patch"
	if stat {
		format = "--stat"
	}
	var d struct {
		Diff string `json:"diff"`
	}
	if d.Diff, err = repo.Diff(cmd.Context(), from, to, format); err != nil {
		return err
	}
	if d.Diff != "" {
		d.Diff += "\n"
	}
	return f.print(cmd, d, func(w io.Writer) { fmt.Fprint(w, cmp.Or(session.PrintableLines(d.Diff), "No difference.\n")) })
}
