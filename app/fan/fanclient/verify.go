package fanclient

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"strings"
	"time"

	"agentdeck/app/fan/git"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
)

// CheckResult is how one attempt's check went.
type CheckResult struct {
	Number int `json:"number"`
	protocol.Check
}

// Verify runs a command in each worktree that is left, and records how it went. A check that fails is no error.
// begin is called before each, and returns where its output goes. They run one at a time, since tests
// that run side by side share ports and databases.
func (c *Client) Verify(ctx context.Context, f protocol.Fan, command []string, begin func(protocol.Attempt) io.Writer) ([]CheckResult, error) {
	if len(command) == 0 {
		return nil, message.New("fan_no_command", "give a command to run")
	}
	repo, discard, err := c.repo.WithTempObjects()
	if err != nil {
		return nil, err
	}
	defer discard()
	var results []CheckResult
	for _, a := range f.Attempts {
		tree, gone, _ := treeOf(ctx, repo, a) // Compare says why there is none
		if gone {
			continue
		}
		check := protocol.Check{Command: command, At: time.Now(), Tree: tree}
		check.Failure = runCheck(ctx, a.Dir, command, begin(a))
		check.Passed = check.Failure == ""
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if _, err := protocol.FanNote.Call(ctx, c.coordinator, protocol.AttemptNote{FanRef: f.Ref(a.Number), Check: &check}); err != nil {
			return nil, err
		}
		results = append(results, CheckResult{Number: a.Number, Check: check})
	}
	if results == nil {
		return nil, message.New("fan_has_no_worktree", "{fan} has no worktree left", f.Name)
	}
	return results, nil
}

// runCheck returns how a command failed, or nothing.
func runCheck(ctx context.Context, dir string, command []string, output io.Writer) (failure string) {
	check := git.Command(ctx, dir, command[0], command[1:]...)
	check.Stdout = output
	check.Stderr = output
	err := check.Run()
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return ""
	case errors.Is(err, exec.ErrNotFound) && strings.Contains(command[0], " "):
		return "no such program; put sh -c before a shell's line"
	}
	return err.Error()
}
