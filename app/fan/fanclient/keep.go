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

// Kept is the attempt that stays, and what became of the others.
type Kept struct {
	Fan    string `json:"fan"`
	Number int    `json:"kept"`
	Dir    string `json:"dir"`
	// Branch is the one that its worktree is on, unless HEAD is detached.
	Branch      string    `json:"branch,omitempty"`
	Uncommitted bool      `json:"uncommitted,omitempty"`
	Dropped     []Dropped `json:"dropped"`
	// RemovedOwnFolder is set if the client was opened in a worktree that is now gone.
	RemovedOwnFolder bool `json:"-"`
}

// Removal is what keeping another attempt will do to this one.
type Removal struct {
	// The sessions in its Open will be closed.
	protocol.Attempt
	// HasWorktree is false if there is none to save and remove.
	HasWorktree bool
	// FolderMissing is set if only what git has of the worktree can be saved.
	FolderMissing bool
	// Unsaved will be deleted with its folder.
	Unsaved git.Unsaved
}

// Keep closes the agents of every attempt but one, commits their work to their branches, and removes their worktrees.
// It refuses if work would be lost. Unless there is nothing to do, it first calls confirm, and stops if that fails.
//
// Windows removes no folder that a process is in, so the caller must have left the worktrees.
func (c *Client) Keep(ctx context.Context, f protocol.Fan, attempt protocol.Attempt, confirm func([]Removal) error) (Kept, error) {
	kept, err := c.describeKept(ctx, f, attempt)
	if err != nil {
		return Kept{}, err
	}
	others := slices.DeleteFunc(slices.Clone(f.Attempts), func(a protocol.Attempt) bool { return a.Number == attempt.Number })
	removals, err := c.planRemovals(ctx, others)
	if err != nil {
		return Kept{}, err
	}
	if len(removals) > 0 {
		if err := confirm(removals); err != nil {
			return Kept{}, err
		}
	}
	if _, err := protocol.FanStop.Call(ctx, c.coordinator, f.Ref(attempt.Number)); err != nil {
		return Kept{}, err
	}
	for _, a := range others {
		dropped, err := c.drop(ctx, f, a)
		if err != nil {
			return Kept{}, message.New("attempt_not_removed", "cannot remove attempt {attempt}: {cause}", a.Number, err)
		}
		kept.Dropped = append(kept.Dropped, dropped)
		if !a.Moved && a.Holds(c.repo.Checkout) {
			kept.RemovedOwnFolder = true
		}
	}
	return kept, nil
}

// describeKept says how the attempt to keep stands.
func (c *Client) describeKept(ctx context.Context, f protocol.Fan, a protocol.Attempt) (Kept, error) {
	repo, discard, err := c.repo.WithTempObjects()
	if err != nil {
		return Kept{}, err
	}
	defer discard()
	worktree, err := repo.Worktree(ctx, a.Dir)
	if errors.Is(err, git.ErrGone) {
		restore := session.PrintableCommand("git", "worktree", "add", "--force", a.Dir, a.Branch)
		return Kept{}, message.New("attempt_has_no_worktree", "attempt {attempt} has no worktree any more; if you moved it, run git worktree repair in it, or else bring it back with: {command}",
			a.Number, restore)
	}
	if err != nil {
		return Kept{}, err
	}
	tree, err := worktree.Snapshot(ctx)
	if err != nil {
		return Kept{}, err
	}
	return Kept{
		Fan:         f.Name,
		Number:      a.Number,
		Dir:         a.Dir,
		Branch:      worktree.Branch(ctx),
		Uncommitted: tree != worktree.Committed(ctx),
		Dropped:     []Dropped{},
	}, nil
}

// planRemovals says what dropping the attempts would do, or why it would lose work. It leaves out those that need nothing.
func (c *Client) planRemovals(ctx context.Context, attempts []protocol.Attempt) ([]Removal, error) {
	var removals []Removal
	for _, a := range attempts {
		worktree, unsaved, err := c.inspect(ctx, a)
		gone := errors.Is(err, git.ErrGone)
		if err != nil && !gone {
			return nil, err
		}
		if !gone || len(a.Open) > 0 {
			removals = append(removals, Removal{Attempt: a, HasWorktree: !gone, FolderMissing: worktree.Missing, Unsaved: unsaved})
		}
	}
	return removals, nil
}
