package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"agentdeck/app/config"
	"agentdeck/app/setup"
	"agentdeck/core/session"
)

// setupFlags are those of setup and uninstall.
type setupFlags struct {
	output     target
	configFile string
	confirm    func(question string) error
}

func newSetupFlags(cmd *cobra.Command) *setupFlags {
	f := &setupFlags{confirm: confirmFlag(cmd)}
	configFlag(cmd, &f.configFile)
	cmd.Flags().BoolVar(&f.output.json, "json", false, "print JSON, and change nothing unless --yes is given too")
	return f
}

func setupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "setup [PIECE…]",
		Short: "Add optional extras, such as starting at login",
		Long: `List the agent CLIs that are installed, and then offer each optional extra: shell functions,
hooks and plugins for the CLIs, starting at login, and on GNOME a small extension.
Each change is shown before it is made, and agentdeck uninstall undoes them all.

To set up only some, name them. A PIECE is the name of a shell or a CLI, or one of
shell, integration, login and gnome.`,
		Example: "  agentdeck setup\n  agentdeck setup zsh login --yes",
	}
	f := newSetupFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		p, file, err := config.Locate(f.configFile)
		if err != nil {
			return err
		}
		plan, err := setup.Install(cmd.Context(), p, file, names)
		if err != nil {
			return err
		}
		if f.output.json {
			return f.applyAndPrint(cmd, plan.Pieces, &plan)
		}
		if len(names) == 0 {
			printCLIs(cmd.OutOrStdout(), plan.CLIs)
		}
		return f.offerEach(cmd, plan.Pieces, len(names) > 0)
	}
	return cmd
}

func printCLIs(w io.Writer, clis []setup.CLI) {
	if len(clis) == 0 {
		fmt.Fprintln(w, "No known CLI is on your PATH. To see what AgentDeck does, run: agentdeck demo")
		return
	}
	fmt.Fprintln(w, "What AgentDeck can show for your CLIs with nothing set up:")
	for _, cli := range clis {
		fmt.Fprintf(w, "\n%s (%s)\n", session.PrintablePath(strings.TrimSpace(cli.Label+" "+cli.Version)), session.PrintablePath(cli.Path))
		fmt.Fprintln(w, "  in a plain terminal:            ", cli.InTerminal)
		fmt.Fprintln(w, "  in tmux, or under agentdeck run:", cli.InTmux)
	}
}

// offerEach asks about each piece. A no is a failure only if the piece was asked for by name.
func (f *setupFlags) offerEach(cmd *cobra.Command, pieces []setup.Piece, named bool) error {
	w := cmd.OutOrStdout()
	var failures []error
	for i := range pieces {
		if err := cmd.Context().Err(); err != nil {
			return errors.New("interrupted; the remaining pieces were left as they are")
		}
		piece := &pieces[i]
		fmt.Fprintf(w, "\n%s: %s.\n", pieceTitle(piece), piece.Gives)
		err := f.offer(cmd, piece, named)
		if errors.Is(err, errNotConfirmed) && !named {
			fmt.Fprintf(w, "Skipped. To add it later, run: agentdeck setup %s\n", piece.Name)
			continue
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func (f *setupFlags) offer(cmd *cobra.Command, piece *setup.Piece, named bool) error {
	w := cmd.OutOrStdout()
	if piece.State == setup.Unusable {
		fmt.Fprintln(w, "It cannot be installed:", session.PrintablePath(piece.Problem))
		return piece.Apply(cmd.Context())
	}
	if !piece.Pending() {
		fmt.Fprintf(w, "It is installed, in %s.\n", session.PrintablePath(piece.File))
		return nil
	}
	printDiff(w, piece, named)
	if piece.Then != "" {
		fmt.Fprintln(w, "Afterwards:", piece.Then)
	}
	if err := f.confirm("Make this change?"); err != nil {
		return err
	}
	if err := piece.Apply(cmd.Context()); err != nil {
		return err
	}
	fmt.Fprintln(w, "Installed.")
	return nil
}

func pieceTitle(piece *setup.Piece) string {
	switch piece.Kind {
	case setup.Shell:
		return "Shell functions for " + piece.Name
	case setup.Integration:
		return "Integration for " + piece.Name
	}
	return "Start at login"
}

// longestDiff is how many lines are shown of one change among several. A plugin has hundreds.
const longestDiff = 25

func printDiff(w io.Writer, piece *setup.Piece, whole bool) {
	diff := strings.TrimRight(session.PrintableLines(piece.Diff), "\n")
	lines := strings.Split(diff, "\n")
	if whole || len(lines) <= longestDiff {
		fmt.Fprintln(w, diff)
		return
	}
	const header = 2
	fmt.Fprintln(w, strings.Join(lines[:header], "\n"))
	fmt.Fprintf(w, "(%d more lines, which --json shows)\n", len(lines)-header)
}

// applyAndPrint is for --json, which asks nothing. The result must hold the pieces.
func (f *setupFlags) applyAndPrint(cmd *cobra.Command, pieces []setup.Piece, result any) error {
	var failure error
	if yes, _ := cmd.Flags().GetBool("yes"); yes { // confirmFlag has defined it
		failure = setup.ApplyAll(cmd.Context(), pieces)
	}
	return errors.Join(failure, f.output.print(cmd, result, nil))
}
