package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentdeck/app/api"
	"agentdeck/app/fan"
	"agentdeck/app/fan/git"
	"agentdeck/core/session"
)

// verdict is how one attempt's check went.
type verdict struct {
	Number int `json:"number"`
	fan.Check
}

func fanVerifyCommand() *cobra.Command {
	var f fanner
	cmd := f.command(&cobra.Command{
		Use:     "verify -- CMD [ARG…]",
		Short:   "Run a command in each attempt's worktree, and fail if any fails",
		Example: "  agentdeck fan verify -- make test\n  agentdeck fan verify -- sh -c 'npm ci && npm test'",
		Args:    arguments(1, 1<<16),
	}, f.verify)
	cmd.Flags().SetInterspersed(false) // the flags after CMD are its own
	return cmd
}

// verify checks one attempt at a time, since tests that run side by side share ports and databases.
func (f *fanner) verify(cmd *cobra.Command, command []string) error {
	ctx, log := cmd.Context(), cmd.OutOrStdout()
	if f.json {
		log = cmd.ErrOrStderr()
	}
	repo, discard, err := f.repo.WithTempObjects()
	if err != nil {
		return err
	}
	defer discard()
	var verdicts []verdict
	for _, a := range f.fan.Attempts {
		tree, gone, _ := filesOf(ctx, repo, a) // compare says why there is none
		if gone {
			continue
		}
		fmt.Fprintf(log, "== %d: %s\n", a.Number, agentOf(a))
		if a.State == session.Running {
			fmt.Fprintln(log, "Its agent is still at work.")
		}
		check := fan.Check{Command: command, At: time.Now(), Tree: tree}
		check.Failure = runCheck(ctx, a.Dir, command, &plainWriter{out: log})
		if check.Passed = check.Failure == ""; ctx.Err() != nil {
			return ctx.Err()
		}
		if _, err := api.FanNote.Call(ctx, f, fan.Note{Ref: f.fan.Ref(a.Number), Check: &check}); err != nil {
			return err
		}
		verdicts = append(verdicts, verdict{a.Number, check})
	}
	return f.judge(cmd, verdicts)
}

// runCheck returns how a command failed, or nothing.
func runCheck(ctx context.Context, dir string, command []string, output io.Writer) (failure string) {
	check := git.Command(ctx, dir, command[0], command[1:]...)
	check.Stdout, check.Stderr = output, output
	switch err := check.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return ""
	case errors.Is(err, exec.ErrNotFound) && strings.Contains(command[0], " "):
		return "no such program; put sh -c before a shell's line"
	default:
		return err.Error()
	}
}

// judge prints the verdicts, and fails if any did.
func (f *fanner) judge(cmd *cobra.Command, verdicts []verdict) error {
	if verdicts == nil {
		return fmt.Errorf("%s has no worktree left", f.fan.Name)
	}
	var failed []string
	for _, v := range verdicts {
		if !v.Passed {
			failed = append(failed, fmt.Sprint(v.Number))
		}
	}
	err := f.print(cmd, verdicts, func(w io.Writer) {
		fmt.Fprintln(w)
		for _, v := range verdicts {
			fmt.Fprintf(w, "%d: %s\n", v.Number, outcome(v.Check))
		}
	})
	if failed != nil {
		return fmt.Errorf("the check failed in %d of %d: attempt %s", len(failed), len(verdicts), strings.Join(failed, ", "))
	}
	return err
}
