package cli

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentdeck/core/attention"
	"agentdeck/ui/inbox"
)

func inboxCommand() *cobra.Command {
	var c target
	var o inbox.Options
	cmd := c.flags(&cobra.Command{
		Use:   "inbox [ID]",
		Short: "List all that waits for you, and jump to it, look at it or put it off",
		Long: "List all that waits for you, on every host. Enter jumps to it, i ignores it, s snoozes it,\n" +
			"and Space shows its screen. There a digit answers a question from ask-human, or with\n" +
			"inbox.answers = true in the config, the agent's own dialog. With an ID, it opens on that session.",
		Example: `  agentdeck inbox
  tmux bind-key i display-popup -E -w 80% -h 70% agentdeck inbox`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Show = optional(args, 0)
			switch {
			case o.Snooze <= 0 || o.Snooze > attention.LongestSnooze:
				return errors.New("--snooze takes a time such as 15m, of up to 24h")
			case !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())):
				return errors.New("the inbox needs a terminal; agentdeck status --json lists the same alerts")
			}
			source, err := c.client()
			if err != nil {
				return err
			}
			return inbox.Run(cmd.Context(), source, o)
		},
	})
	cmd.Flags().DurationVar(&o.Snooze, "snooze", 15*time.Minute, "have s put an alert off for `TIME`")
	cmd.Flags().BoolVar(&o.Stay, "stay", false, "stay open after a jump, as in a pane of its own")
	return cmd
}
