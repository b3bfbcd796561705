package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/app/self"
	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/bar"
	"agentdeck/ui/text"
)

func statusCommand() *cobra.Command {
	var c target
	cmd := c.jsonFlags(&cobra.Command{
		Use:     "status",
		Short:   "List the sessions and their states",
		Example: "  agentdeck status --json --follow\n  agentdeck status --format tmux",
		Args:    arguments(0, 0),
	})
	follow := cmd.Flags().BoolP("follow", "f", false, "print again on each change")
	name := cmd.Flags().String("format", "", "print one line for a status bar; `NAME` is line, tmux or waybar")
	cmd.MarkFlagsMutuallyExclusive("format", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		show, err := c.statusPrinter(cmd, *name)
		if err != nil {
			return err
		}
		p, err := c.paths()
		if err != nil {
			return err
		}
		source := client.NewOrConnect(p)
		switch {
		case !*follow:
			err = showStatus(cmd.Context(), source, show)
		case *name == "" && !c.json:
			err = text.Log(cmd.Context(), source, cmd.OutOrStdout())
		default:
			err = followStatus(cmd.Context(), source, show)
		}
		if *follow && errors.Is(err, protocol.ErrQuit) {
			return nil
		}
		return err
	}
	return cmd
}

// statusPrinter returns what prints a status. A bar's line is printed only when it changes.
func (c *target) statusPrinter(cmd *cobra.Command, formatName string) (func(deck.Status) error, error) {
	if formatName == "" {
		return func(status deck.Status) error {
			mismatch := self.VersionMismatch(status.AppVersion)
			if mismatch != "" {
				status.Problems = append(status.Problems, message.New("other_version_runs", "{mismatch}; start agentdeck to take over from it", mismatch))
			}
			return c.print(cmd, protocol.StatusOf(status), func(w io.Writer) { printStatus(w, status, time.Now()) })
		}, nil
	}
	format, err := bar.Named(formatName)
	if err != nil {
		return nil, err
	}
	var last string
	return func(status deck.Status) error {
		line := format(&status.Snapshot)
		if line == last {
			return nil
		}
		last = line
		_, err := fmt.Fprintln(cmd.OutOrStdout(), line)
		return err
	}, nil
}

func showStatus(ctx context.Context, source *client.Client, show func(deck.Status) error) error {
	status, err := client.Status(ctx, source)
	if err != nil {
		return err
	}
	return show(status)
}

func followStatus(ctx context.Context, source *client.Client, show func(deck.Status) error) error {
	for status, err := range source.Follow(ctx) {
		if err != nil {
			return err
		}
		if err := show(status); err != nil {
			return err
		}
	}
	return nil
}

func printStatus(w io.Writer, status deck.Status, now time.Time) {
	if status.Connect != "" {
		fmt.Fprintf(w, "This is agentdeck connect, which shows the deck at %s.\n", status.Connect)
	}
	if status.Demo {
		fmt.Fprintln(w, "This is the demo: the agents are scripted.")
	}
	switch {
	case len(status.Sessions) > 0:
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tSTATE\tFOR\tIN\tOUT\tCOST\tCHANGES\tTITLE")
		for _, s := range status.Sessions {
			fmt.Fprintln(table, strings.Join(statusRow(s, now), "\t"))
		}
		table.Flush()
	case !status.NoTmux:
		fmt.Fprintln(w, "No agents. Start one in tmux or a terminal, and it shows here.")
	}
	if status.AdvisesRelay() {
		fmt.Fprintln(w, "tmux is not installed. Agents are still listed. To see all their dialogs and control them, start them with agentdeck run.")
	}
	for _, s := range status.Sessions {
		for _, note := range statusNotes(s, now) {
			fmt.Fprintf(w, "%s: %s\n", s.ID, note)
		}
	}
	for _, l := range status.Limits() {
		fmt.Fprintln(w, text.Limit(l, now))
	}
	if status.Lost > 0 {
		fmt.Fprintf(w, "To reopen %s, run: agentdeck resume --all\n", status.LostSessions())
	}
	for _, host := range status.Hosts {
		fmt.Fprintln(w, host)
	}
	if status.Board.State != "" {
		printBoard(w, status.Board)
	}
	for _, problem := range status.Problems {
		if problem.Code == message.AwaitsApproval {
			fmt.Fprintln(w, "Settings changed,", problem)
		} else {
			fmt.Fprintln(w, "Problem:", problem)
		}
	}
}

func statusRow(s session.Session, now time.Time) []string {
	state := s.Label()
	if s.Activity != "" {
		state += " · " + s.Activity
	}
	if s.Refusals > 0 {
		state += fmt.Sprintf(" · %d refused", s.Refusals)
	}
	return []string{s.ID, state, elapsed(s.Since, now), formatNumbers(s.Tokens, s.CostUSD, s.Changes).columns(), s.Title}
}

// statusNotes says what has no column.
func statusNotes(s session.Session, now time.Time) (notes []string) {
	if s.MayBeWaiting {
		notes = append(notes, "a plain terminal shows no dialogs; to see them, start it with: agentdeck run "+s.Provider)
	}
	if !s.QuietSince.IsZero() {
		notes = append(notes, "QUIET for "+elapsed(s.QuietSince, now))
	}
	if s.App != "" {
		notes = append(notes, "runs in "+s.App.Label())
	}
	notes = append(notes, teamNotes(s)...)
	if s.Mode == session.Auto {
		notes = append(notes, "runs in AUTO, and acts without asking")
	}
	if s.Muted {
		notes = append(notes, "muted")
	}
	if s.Home != "" {
		notes = append(notes, "its home is "+session.PrintablePath(s.Home))
	}
	switch {
	case s.Ended && s.Outbox != session.Outbox{}:
		notes = append(notes, fmt.Sprintf("it ended with prompts left; agentdeck queue %s lists them, and takes --move OTHER or --clear", s.ID))
	case s.Ended:
		notes = append(notes, "its process has ended; it stays listed until you focus or close it")
	case s.Waits != "":
		notes = append(notes, fmt.Sprintf("%d queued, held because %s", s.Queued, s.Waits))
	case s.Queued > 0:
		notes = append(notes, fmt.Sprintf("%d queued", s.Queued))
	}
	if s.Unconfirmed > 0 {
		notes = append(notes, fmt.Sprintf("%d sent but unconfirmed; see its terminal, and agentdeck queue %s", s.Unconfirmed, s.ID))
	}
	if len(s.Collides) > 0 {
		notes = append(notes, "has edited the same file as "+strings.Join(s.Collides, ", "))
	}
	return append(notes, contextNotes(s.Context)...)
}

// teamNotes says what a session has to do with tasks and fans.
func teamNotes(s session.Session) (notes []string) {
	if s.DelegatedBy != "" {
		notes = append(notes, "a task for "+s.DelegatedBy)
	}
	if s.Tasks == 1 {
		notes = append(notes, "its task still runs")
	}
	if s.Tasks > 1 {
		notes = append(notes, fmt.Sprintf("%d of its tasks still run", s.Tasks))
	}
	if s.FinishedFan != "" {
		notes = append(notes, "all attempts of "+s.FinishedFan+" have finished; see agentdeck fan compare")
	}
	return notes
}

// contextNotes says how much of the context is used, where its size is known.
func contextNotes(c *session.Context) []string {
	percent, known := c.Percent()
	if !known {
		return nil
	}
	note := fmt.Sprintf("context %d%% used (%d of %d tokens)", percent, c.Used, c.Size)
	if c.NearlyFull() {
		note += ", nearly full"
	}
	return []string{note}
}
