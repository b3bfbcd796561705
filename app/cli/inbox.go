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
		Short: "Show a live list of the sessions that are waiting for you",
		Long: `Show a live list of the sessions that are waiting for you. With an ID, open that session.

Keys: Enter goes to the session, Space shows its screen or question, i ignores the alert,
and s snoozes it. While a question is shown, a digit answers it. To answer an agent's own
dialogs in this way, set inbox.answers or inbox.hold in the config.`,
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
	cmd.Flags().DurationVar(&o.Snooze, "snooze", 15*time.Minute, "make the s key snooze an alert for `TIME`")
	cmd.Flags().BoolVar(&o.Stay, "stay", false, "keep the inbox open after you go to a session")
	return cmd
}
