package cli

import (
	"github.com/spf13/cobra"

	"agentdeck/core/session"
)

func focusCommand() *cobra.Command {
	var c target
	return c.jsonFlags(&cobra.Command{
		Use:     "focus [ID]",
		Short:   "Go to a session's terminal, or to whoever waits",
		Long:    "Go to a session's terminal. With no ID, go to the first alert; again, to the next;\nand with none left, back to where you were. Bind that to a key.",
		Example: `  tmux bind-key a run-shell -b 'agentdeck focus >/dev/null 2>&1 || true'`,
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.do(cmd, session.Intent{Op: session.OpFocus, Target: optional(args, 0)})
		},
	})
}
