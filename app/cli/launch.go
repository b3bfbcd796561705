package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentdeck/app/lifecycle"
	"agentdeck/app/paths"
	"agentdeck/app/workspace"
	"agentdeck/providers/multiplexer"
)

func launchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "launch",
		Short: "Open a tmux session that keeps AgentDeck running",
		Long: `Open the tmux session "agentdeck", and create it if needed. Its window 0 keeps AgentDeck
running, and each agent that you start with agentdeck new gets a window there.
On a desktop, this also starts the tray icon and notifications.`,
		Args: arguments(0, 0),
	}
	o := startFlags(cmd)
	detach := cmd.Flags().BoolP("detach", "d", false, "do not attach this terminal to the tmux session")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		w, err := lifecycle.Launch(cmd.Context(), *o)
		if err != nil {
			return err
		}
		join := w.Join(os.Getenv("TMUX"))
		if *detach || join == nil || !term.IsTerminal(int(os.Stdin.Fd())) {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "The workspace is running. To join it: tmux attach -t", multiplexer.WorkspaceName)
			return err
		}
		return runInTerminal(join)
	}
	return cmd
}

func superviseCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "supervise -- COMMAND",
		Hidden: true,
		Args:   cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := paths.Find()
			if err != nil {
				return err
			}
			return workspace.Supervise(cmd.Context(), p.Supervisor(), args, cmd.OutOrStdout())
		},
	}
}
