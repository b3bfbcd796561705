package fanclient

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"strconv"

	"agentdeck/app/fan/git"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// prepare gives each new worktree the ignored files that the config names, and runs its set-up command there.
func (c *Client) prepare(ctx context.Context, f protocol.Fan, beginSetup func(protocol.Attempt) io.Writer) error {
	how, err := protocol.FanSettings.Call(ctx, c.coordinator, protocol.None{})
	if err != nil {
		return err
	}
	if how.SetupWaits {
		c.warn(message.New("fan_setup_waits", "the new fan.setup does not run until you approve it: agentdeck config apply"))
	}
	if err := c.copyIgnored(ctx, f, how.Copy); err != nil {
		return message.New("fan_copy_failed", "cannot copy the files of fan.copy: {cause}", err)
	}
	if len(how.Setup) == 0 {
		return nil
	}
	for _, a := range f.Attempts { // one at a time, since they share caches and databases
		setup := git.Command(ctx, a.Dir, how.Setup[0], how.Setup[1:]...)
		setup.Env = append(setup.Env, "AGENTDECK_CHECKOUT="+c.repo.Checkout, "AGENTDECK_ATTEMPT="+strconv.Itoa(a.Number))
		if beginSetup != nil {
			setup.Stdout = beginSetup(a)
			setup.Stderr = setup.Stdout
		}
		err := setup.Run()
		if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
			return message.New("fan_setup_failed", "fan.setup failed in attempt {attempt}: {cause}", a.Number, err)
		}
	}
	return nil
}

func (c *Client) copyIgnored(ctx context.Context, f protocol.Fan, patterns []string) error {
	if len(patterns) == 0 {
		return nil
	}
	var leftOut []string // the same in each, since all are at one commit
	for _, a := range f.Attempts {
		worktree, err := c.repo.Worktree(ctx, a.Dir)
		if err != nil {
			return err
		}
		leftOut, err = worktree.CopyIgnored(ctx, patterns)
		if err != nil {
			return err
		}
	}
	if leftOut != nil {
		c.warn(message.New("fan_copy_not_ignored", "not copied, since git would not ignore it in the attempts; commit your .gitignore: {files}",
			session.PrintableCommand(leftOut...)))
	}
	return nil
}
