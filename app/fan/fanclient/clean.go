package fanclient

import (
	"context"
	"errors"
	"slices"

	"agentdeck/app/fan/git"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// Cleanup is what cleaning does to one attempt.
type Cleanup struct {
	Fan    string `json:"fan"`
	Number int    `json:"number"`
	Dir    string `json:"dir"`
	Branch string `json:"branch"`
	// Stays says why it is left as it is. Otherwise it has no worktree afterwards.
	Stays string `json:"stays,omitempty"`
	// Worktree is set if there is one to remove, with the agents in Closes.
	Worktree bool     `json:"worktree_removed,omitempty"`
	Closes   []string `json:"closed,omitempty"`
	// Merged is set if its branch goes, since the fan's own has all its commits. Saved is set if its branch stays.
	Merged bool `json:"branch_deleted,omitempty"`
	Saved  bool `json:"branch_kept,omitempty"`
	// LooseBranch is as in [Dropped].
	LooseBranch string `json:"loose_branch,omitempty"`
	git.Unsaved
}

// Removes reports whether anything of the attempt goes.
func (c Cleanup) Removes() bool { return c.Worktree || c.Merged }

// Clean removes the fans' worktrees whose work is all merged or on a branch, and the branches that are merged. A fan with
// no worktree left is forgotten. If anything of an attempt is to go, it first calls confirm, and stops if that fails.
//
// Windows removes no folder that a process is in, so the caller must have left the worktrees.
func (c *Client) Clean(ctx context.Context, fans []protocol.Fan, confirm func([]Cleanup) error) ([]Cleanup, error) {
	var plan []Cleanup
	for _, f := range fans {
		for _, a := range f.Attempts {
			plan = append(plan, c.planCleanup(ctx, f, a))
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if slices.ContainsFunc(plan, Cleanup.Removes) {
		if err := confirm(plan); err != nil {
			return nil, err
		}
	}
	rest := plan
	for _, f := range fans {
		if err := c.cleanFan(ctx, f, rest[:len(f.Attempts)]); err != nil {
			return nil, err
		}
		rest = rest[len(f.Attempts):]
	}
	return plan, nil
}

// cleanFan carries out a cleanup for each attempt, and updates it to what was done.
func (c *Client) cleanFan(ctx context.Context, f protocol.Fan, cleanups []Cleanup) error {
	for i, a := range f.Attempts {
		if cleanups[i].Stays != "" {
			continue
		}
		if err := c.cleanAttempt(ctx, f, a, &cleanups[i]); err != nil {
			return message.New("attempt_not_cleaned", "cannot remove attempt {attempt} of {fan}: {cause}", a.Number, f.Name, err)
		}
	}
	if slices.ContainsFunc(cleanups, func(c Cleanup) bool { return c.Stays != "" }) {
		return nil
	}
	_, err := protocol.FanForget.Call(ctx, c.coordinator, f.Ref(0))
	return err
}

func (c *Client) cleanAttempt(ctx context.Context, f protocol.Fan, a protocol.Attempt, cleanup *Cleanup) error {
	if len(cleanup.Closes) > 0 {
		if _, err := protocol.FanClose.Call(ctx, c.coordinator, f.Ref(a.Number)); err != nil {
			return err
		}
	}
	dropped, err := c.drop(ctx, f, a, cleanup.Unsaved) // which saves whatever was written since the plan was made
	if err != nil {
		return err
	}
	cleanup.Branch = dropped.Branch
	cleanup.LooseBranch = dropped.LooseBranch
	tip := c.repo.Tip(ctx, cleanup.Branch)
	if cleanup.Merged && c.isMerged(ctx, f, tip) {
		if err := c.repo.DeleteUnchangedBranch(ctx, cleanup.Branch, tip); err != nil {
			return err
		}
	}
	cleanup.Saved = c.repo.Tip(ctx, cleanup.Branch) != ""
	cleanup.Merged = cleanup.Merged && !cleanup.Saved
	return nil
}

// isMerged reports whether the branch that a fan started from has a commit.
func (c *Client) isMerged(ctx context.Context, f protocol.Fan, commit string) bool {
	into, err := c.target(ctx, f)
	return err == nil && commit != "" && c.repo.Contains(ctx, into, commit)
}

// planCleanup says what can go of an attempt.
func (c *Client) planCleanup(ctx context.Context, f protocol.Fan, a protocol.Attempt) Cleanup {
	cleanup := Cleanup{Fan: f.Name, Number: a.Number, Dir: a.Dir, Branch: a.Branch}
	worktree, unsaved, err := c.inspect(ctx, a)
	hasWorktree := !errors.Is(err, git.ErrGone)
	switch {
	case a.Moved:
		err = message.New("clean_moved", "its worktree was moved to {folder}", a.Dir)
	case !hasWorktree:
		err = nil
	case err == nil:
		err = c.checkRemovable(ctx, f, a, worktree)
	}
	if err != nil {
		cleanup.Stays = session.PrintablePath(err.Error())
		return cleanup
	}
	tip := c.repo.Tip(ctx, a.Branch)
	cleanup.Merged = c.isMerged(ctx, f, tip)
	cleanup.Saved = tip != "" && !cleanup.Merged
	if hasWorktree {
		cleanup.Worktree = true
		cleanup.Closes = a.Open
		cleanup.Unsaved = unsaved
	}
	return cleanup
}

// checkRemovable fails if a worktree has work that is not committed, or an agent that may yet do some.
func (c *Client) checkRemovable(ctx context.Context, f protocol.Fan, a protocol.Attempt, worktree git.Worktree) error {
	if worktree.Missing {
		return message.New("clean_missing", "its folder is missing; if you moved it, run git worktree repair there, and if you deleted it, git worktree prune")
	}
	uncommitted, err := c.hasUncommitted(ctx, a)
	if err != nil {
		return err
	}
	if uncommitted {
		return message.New("clean_uncommitted", "it has work that is not committed")
	}
	if !a.Live() && len(a.Open) == 0 {
		return nil
	}
	head := worktree.Head(ctx)
	onlyOwnAgent := slices.Equal(a.Open, []string{a.Session})
	if !onlyOwnAgent || !session.AtRest.Has(a.State) {
		return message.New("clean_agent_busy", "an agent may be at work in it")
	}
	if head == f.Base || !c.isMerged(ctx, f, head) {
		return message.New("clean_not_merged", "it is not merged, and {session} is open in it", a.Session)
	}
	return nil
}

// hasUncommitted reports whether an attempt's files differ from its HEAD.
func (c *Client) hasUncommitted(ctx context.Context, a protocol.Attempt) (bool, error) {
	repo, discard, err := c.repo.WithTempObjects()
	if err != nil {
		return false, err
	}
	defer discard()
	worktree, err := repo.Worktree(ctx, a.Dir)
	if err != nil {
		return false, err
	}
	tree, err := worktree.Snapshot(ctx)
	return tree != worktree.Committed(ctx), err
}
