package fanclient

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/app/fan/git"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
)

// target returns the branch that a fan's attempts are merged into. If the record names none, as after a
// start on a detached HEAD, it is the one that the client was opened on, provided that has the fan's base.
func (c *Client) target(ctx context.Context, f protocol.Fan) (string, error) {
	if f.From != "" {
		return f.From, nil
	}
	branch := c.repo.Branch(ctx)
	own := slices.ContainsFunc(f.Attempts, func(a protocol.Attempt) bool { return a.Branch == branch || a.Holds(c.repo.Checkout) })
	if branch == "" || own || !c.repo.Contains(ctx, branch, f.Base) {
		return "", message.New("fan_has_no_branch", "it is not known which branch {fan} started from; check out the branch to merge into, and run this there", f.Name)
	}
	return branch, nil
}

func (choice Choice) message(f protocol.Fan) string {
	return cmp.Or(choice.Message, fmt.Sprintf("Attempt %d of %s (%s)", choice.Attempt.Number, f.Name, choice.Attempt.Starter))
}

func mergeSubject(branch, into string) string {
	return fmt.Sprintf("Merge branch '%s' into %s", branch, into)
}

// tryMerge returns where the chosen attempt would be merged, or why it cannot be. It leaves nothing in the repository.
func (c *Client) tryMerge(ctx context.Context, f protocol.Fan, choice Choice) (into, checkout string, _ error) {
	into, err := c.target(ctx, f)
	if err != nil {
		return "", "", notMerged(choice, err)
	}
	merge, err := c.draftMerge(ctx, f, choice, into)
	if err != nil {
		return "", "", notMerged(choice, err)
	}
	return into, merge.Checkout, nil
}

func notMerged(choice Choice, cause error) error {
	return message.New("attempt_not_merged", "cannot merge attempt {attempt}: {cause}; nothing was changed", choice.Attempt.Number, cause)
}

// draftMerge works out a merge that cannot be applied, since its objects are gone when it returns.
func (c *Client) draftMerge(ctx context.Context, f protocol.Fan, choice Choice, into string) (git.Merge, error) {
	repo, discard, err := c.repo.WithTempObjects()
	if err != nil {
		return git.Merge{}, err
	}
	defer discard()
	a := choice.Attempt
	worktree, err := repo.Worktree(ctx, a.Dir)
	if err != nil {
		return git.Merge{}, err
	}
	if err := checkCommittable(ctx, worktree, a); err != nil {
		return git.Merge{}, err
	}
	commit, err := worktree.Draft(ctx, a.Branch, choice.message(f))
	if err != nil {
		return git.Merge{}, err
	}
	if commit == f.Base {
		return git.Merge{}, message.New("attempt_unchanged", "it has no changes")
	}
	return repo.PlanMerge(ctx, into, commit, mergeSubject(a.Branch, into))
}

// checkCommittable fails if a commit would lack a part of the attempt's work.
func checkCommittable(ctx context.Context, worktree git.Worktree, a protocol.Attempt) error {
	unsaved, err := worktree.Unsaved(ctx)
	if err != nil {
		return err
	}
	ignored := func(repository string) bool {
		inside := func(path string) bool {
			return strings.HasPrefix(repository+string(filepath.Separator), filepath.Join(a.Dir, path)+string(filepath.Separator))
		}
		return slices.ContainsFunc(unsaved.Ignored, inside)
	}
	missed := git.Unsaved{Operation: unsaved.Operation}
	if nested := slices.DeleteFunc(unsaved.Unique, ignored); len(nested) > 0 {
		missed.Unique = nested
	}
	work, remedy := unsavedWork(a.Dir, missed)
	if work != "" {
		return message.New("attempt_has_unmergeable_work", "it has {work}, which no commit can hold; {remedy}", work, remedy)
	}
	return nil
}

// merge commits the chosen attempt, and then merges that. At each step its work is in its folder or on a branch.
func (c *Client) merge(ctx context.Context, f protocol.Fan, choice Choice, kept *Kept) error {
	into, _, err := c.tryMerge(ctx, f, choice) // again, since the question may have stood for long
	if err != nil {
		return err
	}
	worktree, err := c.repo.Worktree(ctx, choice.Attempt.Dir)
	if err != nil {
		return err
	}
	branch, err := worktree.Commit(ctx, choice.Attempt.Branch, choice.message(f))
	if err != nil {
		return err
	}
	merge, err := c.repo.PlanMerge(ctx, into, c.repo.Tip(ctx, branch), mergeSubject(branch, into))
	if err == nil {
		err = merge.Apply(ctx)
	}
	if err != nil {
		return message.New("attempt_only_committed", "attempt {attempt} is committed on {branch}, but not merged: {cause}", choice.Attempt.Number, branch, err)
	}
	kept.Branch = branch
	kept.Uncommitted = false
	kept.MergedInto = into
	kept.Commit = c.repo.Tip(ctx, into)
	return nil
}
