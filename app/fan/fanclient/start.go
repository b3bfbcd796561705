package fanclient

import (
	"context"
	"io"
	"slices"
	"time"

	"agentdeck/app/client"
	"agentdeck/app/fan/git"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/core/wake"
)

// A slow agent has startWithin to show a state or to fail, and is checked every startPoll.
const (
	startWithin = 10 * time.Second
	startPoll   = 100 * time.Millisecond
)

// ErrInterrupted means that the context ended in the middle of an operation.
var ErrInterrupted = message.New("fan_interrupted", "interrupted")

// Request asks for a fan at the commit that is checked out.
type Request struct {
	// Name may be empty, for the next of fan-1, fan-2 and so on.
	Name string
	// Starters has each attempt's provider or profile.
	Starters []string
	Prompt   string
	Mode     session.Mode
	// ConfirmAuto asks the person, and fails unless they agree. It is called only where AUTO is wanted and allowed, before anything is made.
	ConfirmAuto func() error
	// BeginSetup is called before the config's set-up command runs in a worktree, and returns where its output goes. It may be nil.
	BeginSetup func(protocol.Attempt) io.Writer
}

// Started is a new fan.
type Started struct {
	protocol.Fan
	// Dirty is set if the checkout has uncommitted work, which the attempts lack.
	Dirty bool `json:"uncommitted_work_left_out,omitempty"`
}

// Start makes a worktree for each attempt, and starts an agent in it. If any step fails, it undoes all.
func (c *Client) Start(ctx context.Context, r Request) (Started, error) {
	plan, err := c.plan(ctx, r)
	if err != nil {
		return Started{}, err
	}
	opened, err := protocol.FanOpen.Call(context.WithoutCancel(ctx), c.coordinator, plan)
	if err != nil {
		return Started{}, err
	}
	made, err := c.build(ctx, opened, plan.StartMode, r.BeginSetup)
	if err == nil {
		return Started{Fan: made, Dirty: c.repo.Dirty(ctx)}, nil
	}
	if ctx.Err() != nil {
		err = ErrInterrupted
	}
	if undoErr := c.undoNew(context.WithoutCancel(ctx), opened); undoErr != nil {
		return Started{}, message.New("fan_not_undone", "{cause}; the next fan command will finish undoing {fan} ({undo})", err, opened.Name, undoErr)
	}
	return Started{}, message.New("fan_not_made", "{cause}; no fan was made", err)
}

// plan adds what git knows to a request, and has AUTO confirmed.
func (c *Client) plan(ctx context.Context, r Request) (protocol.FanPlan, error) {
	base, err := c.repo.Head(ctx)
	if err != nil {
		return protocol.FanPlan{}, err
	}
	if _, err := c.finishedFans(ctx); err != nil { // which frees the names of any fan that was left half made
		return protocol.FanPlan{}, err
	}
	branches, err := c.repo.Branches(ctx)
	if err != nil {
		return protocol.FanPlan{}, err
	}
	plan := protocol.FanPlan{Repo: c.repo.Dir, Base: base, From: c.repo.Branch(ctx), Name: r.Name, Branches: branches, Starters: r.Starters, Prompt: r.Prompt}
	plan.Mode = r.Mode
	if r.Mode != session.Auto || r.ConfirmAuto == nil { // the coordinator refuses an AUTO that is not confirmed
		return plan, nil
	}
	if err := client.CheckAuto(ctx, c.coordinator, ""); err != nil {
		return protocol.FanPlan{}, err
	}
	if err := r.ConfirmAuto(); err != nil {
		return protocol.FanPlan{}, err
	}
	plan.Confirmed = true
	return plan, nil
}

// build makes the worktrees and starts the agents. It cuts no request short, so that it knows what there is to undo.
func (c *Client) build(ctx context.Context, f protocol.Fan, manner protocol.StartMode, beginSetup func(protocol.Attempt) io.Writer) (protocol.Fan, error) {
	for _, a := range f.Attempts {
		if err := c.repo.Add(ctx, a.Dir, a.Branch, f.Base); err != nil {
			return protocol.Fan{}, err
		}
	}
	if err := c.prepare(ctx, f, beginSetup); err != nil {
		return protocol.Fan{}, err
	}
	for _, a := range f.Attempts {
		_, err := protocol.FanStart.Call(context.WithoutCancel(ctx), c.coordinator, protocol.AttemptStart{FanRef: f.Ref(a.Number), StartMode: manner})
		if err != nil {
			return protocol.Fan{}, message.New("attempt_failed", "attempt {attempt}: {cause}", a.Number, err)
		}
		if ctx.Err() != nil {
			return protocol.Fan{}, ctx.Err()
		}
	}
	if err := c.awaitStates(ctx, f.Name); err != nil {
		return protocol.Fan{}, err
	}
	return protocol.FanRelease.Call(context.WithoutCancel(ctx), c.coordinator, f.Ref(0))
}

// awaitStates gives agents that are slow to start some time to show a state, or to fail.
func (c *Client) awaitStates(ctx context.Context, name string) error {
	attemptStarting := func(a protocol.Attempt) bool { return !a.Ended && a.State == session.Unknown }
	fanStarting := func(f protocol.Fan) bool { return f.Name == name && slices.ContainsFunc(f.Attempts, attemptStarting) }
	deadline := time.Now().Add(startWithin)
	for {
		fans, err := protocol.FanList.Call(ctx, c.coordinator, c.repo.Dir)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(fans, fanStarting) || time.Now().After(deadline) {
			return ctx.Err()
		}
		if err := wake.Sleep(ctx, startPoll); err != nil {
			return err
		}
	}
}

// undoNew removes a fan that this process has failed to make, in which nobody has worked.
// If its agents cannot be closed, the record stays, so that a later command closes them.
func (c *Client) undoNew(ctx context.Context, f protocol.Fan) error {
	_, stopErr := protocol.FanStop.Call(ctx, c.coordinator, f.Ref(0))
	for _, a := range f.Attempts {
		if err := c.repo.Remove(ctx, a.Dir); err != nil {
			return err
		}
		if err := c.repo.DeleteUnchangedBranch(ctx, a.Branch, f.Base); err != nil {
			return err
		}
	}
	if stopErr != nil {
		return stopErr
	}
	_, err := protocol.FanForget.Call(ctx, c.coordinator, f.Ref(0))
	return err
}

// undoAbandoned removes a fan whose process died while making it.
// The person may since have worked with an agent that had started, so that attempt is saved first.
func (c *Client) undoAbandoned(ctx context.Context, f protocol.Fan) error {
	if _, err := protocol.FanStop.Call(ctx, c.coordinator, f.Ref(0)); err != nil {
		return err
	}
	for _, a := range f.Attempts {
		var err error
		agentStarted := a.Prompt != ""
		if agentStarted {
			err = c.dropUnasked(ctx, f, a)
		} else {
			err = c.repo.Remove(ctx, a.Dir)
		}
		if err != nil {
			return err
		}
		if err := c.repo.DeleteUnchangedBranch(ctx, a.Branch, f.Base); err != nil {
			return err
		}
	}
	_, err := protocol.FanForget.Call(ctx, c.coordinator, f.Ref(0))
	return err
}

// dropUnasked drops an attempt of a half-made fan. Nobody has seen a list of its ignored files, so one that has any stays.
func (c *Client) dropUnasked(ctx context.Context, f protocol.Fan, a protocol.Attempt) error {
	_, unsaved, err := c.inspect(ctx, a)
	if err == nil && len(unsaved.Beyond(git.Unsaved{})) > 0 {
		remove := session.PrintableCommand("git", "worktree", "remove", "--force", a.Dir)
		c.warn(message.New("half_made_attempt_stays", "{fan} was left half made; attempt {attempt} stays, since it has files that git would not save; to remove it, run: {command}",
			f.Name, a.Number, remove))
		return nil
	}
	_, err = c.drop(ctx, f, a, git.Unsaved{})
	return err
}
