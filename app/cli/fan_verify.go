package cli

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

func fanVerifyCommand() *cobra.Command {
	var f chosenFan
	cmd := f.command(&cobra.Command{
		Use:     "verify -- CMD [ARG…]",
		Short:   "Run a command in each attempt's worktree, and fail if any fails",
		Example: "  agentdeck fan verify -- make test\n  agentdeck fan verify -- sh -c 'npm ci && npm test'",
		Args:    arguments(1, math.MaxInt),
	}, f.verify)
	cmd.Flags().SetInterspersed(false) // the flags after CMD are its own
	return cmd
}

func (f *chosenFan) verify(cmd *cobra.Command, command []string) error {
	progress := f.progress(cmd)
	results, err := f.fans.Verify(cmd.Context(), f.fan, command, func(a protocol.Attempt) io.Writer {
		fmt.Fprintf(progress, "== %d: %s\n", a.Number, agentOf(a))
		if a.State == session.Running {
			fmt.Fprintln(progress, "Its agent is still at work.")
		}
		return &plainWriter{out: progress}
	})
	if err != nil {
		return err
	}
	printErr := f.print(cmd, results, func(w io.Writer) {
		fmt.Fprintln(w)
		for _, r := range results {
			fmt.Fprintf(w, "%d: %s\n", r.Number, checkOutcome(r.Check))
		}
	})
	var failed []string
	for _, r := range results {
		if !r.Passed {
			failed = append(failed, fmt.Sprint(r.Number))
		}
	}
	if failed != nil {
		return fmt.Errorf("the check failed in %d of %d: attempt %s", len(failed), len(results), strings.Join(failed, ", "))
	}
	return printErr
}
