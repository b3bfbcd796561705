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
		Short: "Serve this machine's agents to another's deck, which runs this over ssh",
		Long: `The far end of a [[hosts]] entry, on standard input and output. It joins this
machine's coordinator, or starts one that outlives it.`,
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
