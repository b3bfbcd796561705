package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"agentdeck/app/config"
	"agentdeck/app/setup"
	"agentdeck/core/session"
)

func uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Undo what setup added, and keep your work and settings",
		Long: `Undo what agentdeck setup and agentdeck integration install added. You see each change first.
Your config, your history, the worktrees of fans and the program itself are not removed.`,
		Args: arguments(0, 0),
	}
	f := newSetupFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p, file, err := config.Locate(f.configFile)
		if err != nil {
			return err
		}
		removal, err := setup.Uninstall(cmd.Context(), p, file)
		if err != nil {
			return err
		}
		if f.output.json {
			return f.applyAndPrint(cmd, removal.Pieces, &removal)
		}
		w := cmd.OutOrStdout()
		printRemovals(w, removal.Pieces)
		if slices.ContainsFunc(removal.Pieces, func(p setup.Piece) bool { return p.Pending() }) {
			if err := f.confirm("Make these changes?"); err != nil {
				return err
			}
		}
		if err := setup.ApplyAll(cmd.Context(), removal.Pieces); err != nil {
			return err
		}
		printKeptFolders(w, removal.Kept)
		return nil
	}
	return cmd
}

func printRemovals(w io.Writer, pieces []setup.Piece) {
	for i := range pieces {
		if piece := &pieces[i]; piece.Pending() {
			fmt.Fprintf(w, "%s:\n", pieceTitle(piece))
			printDiff(w, piece, false)
			fmt.Fprintln(w)
		}
	}
}

func printKeptFolders(w io.Writer, kept []setup.Kept) {
	fmt.Fprintln(w, "No optional piece is installed now. To remove AgentDeck itself, run agentdeck quit, and then remove its package.")
	for _, folder := range kept {
		fmt.Fprintf(w, "Kept %s: %s.\n", session.PrintablePath(folder.Path), folder.Holds)
	}
}
