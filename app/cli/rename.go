package cli

import (
	"math"
	"strings"

	"github.com/spf13/cobra"

	"agentdeck/core/session"
)

func renameCommand() *cobra.Command {
	var c target
	return c.jsonFlags(&cobra.Command{
		Use:     "rename ID [NAME]",
		Short:   "Give a session a title of your own, or with none, take it away",
		Example: `  agentdeck rename ID fix the login`,
		Args:    arguments(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.do(cmd, session.Intent{Op: session.OpRename, Target: args[0], Title: strings.Join(args[1:], " ")})
		},
	})
}
