package cli

import (
	"github.com/spf13/cobra"

	"agentdeck/core/session"
)

func focusCommand() *cobra.Command {
	var c target
	return c.jsonFlags(&cobra.Command{
		Use:   "focus [ID]",
		Short: "Go to a session's terminal, or to the agent that needs you most",
		Long: `Bring a session's terminal to the front.

With no ID, go to the most urgent alert. Run it again to go to the next one. When no
alert is left, it takes you back to where you were. This works well on a key.`,
		Example: `  tmux bind-key a run-shell -b 'agentdeck focus >/dev/null 2>&1 || true'`,
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.do(cmd, session.Intent{Op: session.OpFocus, Target: optional(args, 0)})
		},
	})
}
