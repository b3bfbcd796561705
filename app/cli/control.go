package cli

import (
	"github.com/spf13/cobra"

	"agentdeck/core/session"
)

func continueCommand() *cobra.Command {
	var c target
	cmd := c.jsonFlags(&cobra.Command{
		Use:   "continue ID",
		Short: "Tell an agent to continue, now or when its turn is over",
		Args:  arguments(1, 1),
	})
	atReset := cmd.Flags().Bool("at-reset", false, "wait until its usage limit has reset, and continue every session that the limit stopped")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		op := session.OpContinue
		if *atReset {
			op = session.OpContinueAtReset
		}
		return c.do(cmd, session.Intent{Op: op, Target: args[0]})
	}
	return cmd
}

func interruptCommand() *cobra.Command {
	return controlCommand(session.OpInterrupt, "Stop an agent's turn, and leave the agent open")
}

func closeCommand() *cobra.Command {
	cmd := controlCommand(session.OpClose, "Stop an agent's turn, and quit the agent")
	confirm := confirmFlag(cmd)
	cmd.PreRunE = func(_ *cobra.Command, args []string) error { return confirm("Close " + args[0] + "?") }
	return cmd
}

func muteCommand() *cobra.Command {
	return controlCommand(session.OpMute, "Stop a session from sending notifications and taking over the deck")
}

func unmuteCommand() *cobra.Command {
	return controlCommand(session.OpUnmute, "Let a muted session notify again")
}

func controlCommand(op session.Op, short string) *cobra.Command {
	var c target
	return c.jsonFlags(&cobra.Command{
		Use:   string(op) + " ID",
		Short: short,
		Args:  arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.do(cmd, session.Intent{Op: op, Target: args[0]})
		},
	})
}
