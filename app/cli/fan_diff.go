package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"agentdeck/app/fan/fanclient"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

func fanDiffCommand() *cobra.Command {
	var f chosenFan
	cmd := &cobra.Command{
		Use:     "diff A [B]",
		Short:   "Show how attempt B differs from attempt A, or what A alone has changed",
		Example: "  agentdeck fan diff 1 3\n  agentdeck fan diff 2 --stat",
		Args:    arguments(1, 2),
	}
	stat := cmd.Flags().Bool("stat", false, "show only how many lines changed in each file")
	return f.command(cmd, func(cmd *cobra.Command, args []string) error {
		if *stat {
			return f.diff(cmd, args, fanclient.Stat)
		}
		return f.diff(cmd, args, fanclient.Patch)
	})
}

func (f *chosenFan) diff(cmd *cobra.Command, args []string, format fanclient.DiffFormat) error {
	var from, to *protocol.Attempt
	for _, arg := range args {
		attempt, err := f.attempt(arg)
		if err != nil {
			return err
		}
		from, to = to, attempt
	}
	diff, err := f.fans.Diff(cmd.Context(), f.fan, from, to, format)
	if err != nil {
		return err
	}
	result := struct {
		Diff string `json:"diff"`
	}{Diff: diff}
	return f.print(cmd, result, func(w io.Writer) { fmt.Fprint(w, cmp.Or(session.PrintableLines(diff), "No difference.\n")) })
}
