package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"agentdeck/app/paths"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/catalog"
)

func explainCommand() *cobra.Command {
	var c target
	cmd := c.jsonFlags(&cobra.Command{
		Use:   "explain ID",
		Short: "Say why a session is in its state",
		Long: `Show what each source of evidence says about a session, and which one decided its state.

With --provider and --screen, show the state that a saved screen would give.
With --provider and --transcript, show the state and numbers that a transcript gives.`,
		Example: `  agentdeck explain ID
  tmux capture-pane -p -t %3 | agentdeck explain --provider PROVIDER --screen -
  agentdeck explain --provider PROVIDER --transcript FILE --json`,
		Args: arguments(0, 1),
	})
	provider := cmd.Flags().String("provider", "", "use the rules of this `PROVIDER`")
	screen := cmd.Flags().String("screen", "", "read a saved screen from `FILE`, or - for standard input")
	transcript := cmd.Flags().String("transcript", "", "read the transcript in `FILE`")
	cmd.MarkFlagsMutuallyExclusive("screen", "transcript")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 0 && *provider != "" && *screen != "":
			return c.explainScreen(cmd, *provider, *screen)
		case len(args) == 0 && *provider != "" && *transcript != "":
			return c.explainTranscript(cmd, *provider, *transcript)
		case len(args) == 0 || *provider != "" || *screen != "" || *transcript != "":
			return errors.New("give a session's id, or both --provider and --screen, or both --provider and --transcript")
		}
		x, err := protocol.Explain.Call(cmd.Context(), &c, args[0])
		if err != nil {
			return err
		}
		return c.print(cmd, x, func(w io.Writer) { printExplanation(w, x, time.Now()) })
	}
	return cmd
}

func printExplanation(w io.Writer, x protocol.Explanation, now time.Time) {
	s := x.Session.Domain()
	fmt.Fprintf(w, "%s is %s: %s.\n\n", s.ID, s.State, x.Verdict.Reason)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SOURCE\tCLAIM\tTOOL\tAGE\tFROM")
	for source := range session.Detect {
		i := slices.IndexFunc(x.Claims, func(c session.Claim) bool { return c.Source == source })
		if i < 0 {
			fmt.Fprintf(table, "%s\tno opinion\t-\t-\t-\n", source)
			continue
		}
		c := x.Claims[i]
		age := "-"
		if !c.At.IsZero() {
			age = elapsed(c.At, now)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", source, c.States, cmp.Or(c.Tool, "-"), age, cmp.Or(c.Why, "-"))
	}
	life := "alive"
	if s.Ended {
		life = "ended"
	}
	fmt.Fprintf(table, "%s\t%s\t-\t-\tprocess %d, pane %s\n", session.Detect, life, s.PID, cmp.Or(s.Pane, "none"))
	table.Flush()
	if s.Skipped > 0 {
		fmt.Fprintf(w, "\nRecords skipped as cut, huge, malformed or unknown: %d\n", s.Skipped)
	}
}

func (c *target) explainScreen(cmd *cobra.Command, provider, file string) error {
	p, err := paths.Find()
	if err != nil {
		return err
	}
	clis, err := catalog.Load(p.Rules())
	if err != nil {
		return err
	}
	var capture []byte
	if file == "-" {
		capture, err = io.ReadAll(cmd.InOrStdin())
	} else {
		capture, err = os.ReadFile(file)
	}
	if err != nil {
		return err
	}
	v, err := clis.ReadScreen(provider, string(capture))
	if err != nil {
		return err
	}
	return c.print(cmd, v, func(w io.Writer) { fmt.Fprintf(w, "%s: %s\n", v.State, v.Reason) })
}

func (c *target) explainTranscript(cmd *cobra.Command, provider, file string) error {
	path, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	s, err := catalog.Builtin().ReadTranscript(cmd.Context(), provider, path)
	if err != nil {
		return err
	}
	return c.print(cmd, s, func(w io.Writer) {
		n := formatNumbers(s.Tokens, s.CostUSD, s.Changes)
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "STATE\tMODEL\tIN\tOUT\tCOST\tCHANGES\tSKIPPED RECORDS")
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\n", s.State, cmp.Or(s.Model, "-"), n.columns(), s.Skipped)
		table.Flush()
	})
}
