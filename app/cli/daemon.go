package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"agentdeck/app/daemon"
)

func daemonCommand() *cobra.Command {
	var h host
	cmd := &cobra.Command{
		Use:   "daemon",
		Short: "Run the coordinator alone, in the foreground",
		Long:  "Run the coordinator alone, in the foreground, with no tray, window or\nnotifications. Beside another coordinator it waits, and takes over when that ends.\nFrom one of another version it takes over at once.",
		Args:  arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			o, err := h.options()
			if err != nil {
				return err
			}
			if !h.supervised { // launch has done so, and a restart is no request of the person's
				t, err := beginTakeover(cmd.Context(), new(target), o.Paths)
				if err != nil {
					return err
				}
				go t.finish(cmd, o)
			}
			err = daemon.Run(cmd.Context(), o, func() {
				cmd.PrintErrln("agentdeck: another coordinator is running; waiting for it to end")
			})
			if h.supervised { // only a quit ends well, and so ends the supervisor
				err = cmp.Or(err, context.Cause(cmd.Context()))
			}
			return err
		},
	}
	h.flags(cmd)
	cmd.Flags().BoolVar(&h.supervised, "supervised", false, "fail if ended by a signal")
	cmd.Flags().Lookup("supervised").Hidden = true
	return cmd
}
