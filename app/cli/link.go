package cli

import (
	"os"

	"github.com/spf13/cobra"

	"agentdeck/app/lifecycle"
	"agentdeck/app/remote"
)

func linkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "link",
		Short: "Serve this machine's sessions to another AgentDeck, which runs this over ssh",
		Long: `Another machine runs this over ssh when its config lists this machine under [[hosts]].
You do not need to run it yourself. It starts AgentDeck here if that is not running.`,
		Args: arguments(0, 0),
	}
	o := startFlags(cmd)
	id := cmd.Flags().String("attach", "", "only show the tmux pane of the session `ID` in this terminal")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *id == "" {
			return lifecycle.ServeLink(cmd.Context(), *o, os.Stdin, os.Stdout)
		}
		attach, err := remote.LocalAttachCommand(cmd.Context(), new(target), *id)
		if err != nil {
			return err
		}
		return runInTerminal(attach)
	}
	return cmd
}
