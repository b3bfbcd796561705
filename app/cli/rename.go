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
		Short:   "Set a session's title, or remove it if NAME is left out",
		Example: `  agentdeck rename ID fix the login`,
		Args:    arguments(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.do(cmd, session.Intent{Op: session.OpRename, Target: args[0], Title: strings.Join(args[1:], " ")})
		},
	})
}
