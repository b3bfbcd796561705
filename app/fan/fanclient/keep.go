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
	Branch      string `json:"branch,omitempty"`
	Uncommitted bool   `json:"uncommitted,omitempty"`
	// MergedInto is the branch that now has its work, and Commit the tip of that.
	MergedInto string    `json:"merged_into,omitempty"`
	Commit     string    `json:"commit,omitempty"`
	Dropped    []Dropped `json:"dropped"`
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

// Choice says which attempt to keep, and how.
type Choice struct {
	Attempt protocol.Attempt
	// Merge commits it, and merges it into the branch that the fan started from.
	Merge bool
	// Message is that commit's. By default it names the attempt.
	Message string
	// Confirm is shown what will happen, unless that is nothing. If it fails, nothing does.
	Confirm func(Plan) error
}

// Plan is what keeping an attempt will do.
type Plan struct {
	// MergeInto is the branch that gets the attempt's work, if any, and Checkout the folder that has that checked out.
	MergeInto, Checkout string
	Removals            []Removal
}

// unsavedOf returns what the plan lists as going with an attempt's worktree.
func (p Plan) unsavedOf(a protocol.Attempt) git.Unsaved {
	for _, r := range p.Removals {
		if r.Number == a.Number {
			return r.Unsaved
		}
	}
	return git.Unsaved{}
}

// Keep merges the chosen attempt, if that is wanted. It then closes the agents of the others, commits their work to
// their branches, and removes their worktrees. It changes nothing if work would be lost, or the merge cannot be made.
//
// Windows removes no folder that a process is in, so the caller must have left the worktrees.
func (c *Client) Keep(ctx context.Context, f protocol.Fan, choice Choice) (Kept, error) {
	attempt := choice.Attempt
	kept, err := c.describeKept(ctx, f, attempt)
	if err != nil {
		return Kept{}, err
	}
	others := slices.DeleteFunc(slices.Clone(f.Attempts), func(a protocol.Attempt) bool { return a.Number == attempt.Number })
	plan, err := c.confirmKeep(ctx, f, choice, others)
	if err != nil {
		return Kept{}, err
	}
	if choice.Merge {
		if err := c.merge(ctx, f, choice, &kept); err != nil {
			return Kept{}, err
		}
	}
	err = c.dropOthers(ctx, f, others, plan, &kept)
	if err != nil && choice.Merge {
		return Kept{}, message.New("merged_but", "attempt {attempt} is merged into {branch}, but: {cause}", attempt.Number, kept.MergedInto, err)
	}
	return kept, err
}

// confirmKeep returns the plan that was confirmed. It fails if the choice cannot be carried out, or is not confirmed.
func (c *Client) confirmKeep(ctx context.Context, f protocol.Fan, choice Choice, others []protocol.Attempt) (Plan, error) {
	var plan Plan
	var err error
	if choice.Merge {
		plan.MergeInto, plan.Checkout, err = c.tryMerge(ctx, f, choice)
		if err != nil {
			return plan, err
		}
	}
	plan.Removals, err = c.planRemovals(ctx, others)
	if err != nil {
		return plan, err
	}
	if !choice.Merge && len(plan.Removals) == 0 {
		return plan, nil
	}
	return plan, choice.Confirm(plan)
}

// dropOthers records the choice, and drops the other attempts.
func (c *Client) dropOthers(ctx context.Context, f protocol.Fan, others []protocol.Attempt, plan Plan, kept *Kept) error {
	note := protocol.AttemptNote{FanRef: f.Ref(kept.Number), Kept: true, MergedInto: kept.MergedInto}
	if kept.MergedInto != "" {
		note.Branch = kept.Branch
	}
	if _, err := protocol.FanStop.Call(ctx, c.coordinator, f.Ref(kept.Number)); err != nil {
		return err
	}
	if _, err := protocol.FanNote.Call(ctx, c.coordinator, note); err != nil {
		return err
	}
	for _, a := range others {
		dropped, err := c.drop(ctx, f, a, plan.unsavedOf(a))
		if err != nil {
			return message.New("attempt_not_removed", "cannot remove attempt {attempt}: {cause}", a.Number, err)
		}
		kept.Dropped = append(kept.Dropped, dropped)
		if !a.Moved && a.Holds(c.repo.Checkout) {
			kept.RemovedOwnFolder = true
		}
	}
	return nil
}

// describeKept says how the attempt to keep stands.
func (c *Client) describeKept(ctx context.Context, f protocol.Fan, a protocol.Attempt) (Kept, error) {
	worktree, err := c.repo.Worktree(ctx, a.Dir)
	if errors.Is(err, git.ErrGone) {
		restore := session.PrintableCommand("git", "worktree", "add", "--force", a.Dir, a.Branch)
		return Kept{}, message.New("attempt_has_no_worktree", "attempt {attempt} has no worktree any more; if you moved it, run git worktree repair in it, or else bring it back with: {command}",
			a.Number, restore)
	}
	if err != nil {
		return Kept{}, err
	}
	uncommitted, err := c.hasUncommitted(ctx, a)
	if err != nil {
		return Kept{}, err
	}
	return Kept{
		Fan:         f.Name,
		Number:      a.Number,
		Dir:         a.Dir,
		Branch:      worktree.Branch(ctx),
		Uncommitted: uncommitted,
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
