package fanclient

import (
	"context"
	"errors"

	"agentdeck/app/fan/git"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
)

// Comparison is a fan, with what git says of each attempt.
type Comparison struct {
	protocol.Fan
	Attempts []AttemptStatus `json:"attempts"`
}

// AttemptStatus is an attempt, with what git says of it.
type AttemptStatus struct {
	protocol.Attempt
	// Dropped is set if its worktree is gone.
	Dropped bool         `json:"dropped,omitempty"`
	Changes *git.Changes `json:"changes,omitempty"`
	// Outdated is set if its files have changed since its check began.
	Outdated bool `json:"check_outdated,omitempty"`
	// Problem says why its changes are not known.
	Problem string `json:"problem,omitempty"`
}

// Compare counts what each attempt has changed. It leaves nothing in the repository.
func (c *Client) Compare(ctx context.Context, f protocol.Fan) (Comparison, error) {
	repo, discard, err := c.repo.WithTempObjects()
	if err != nil {
		return Comparison{}, err
	}
	defer discard()
	comparison := Comparison{Fan: f}
	for _, a := range f.Attempts {
		tree, gone, err := treeOf(ctx, repo, a)
		status := AttemptStatus{Attempt: a, Dropped: gone, Outdated: a.Check.Tree != "" && a.Check.Tree != tree}
		if err == nil {
			status.Changes, err = repo.Changes(ctx, f.Base, tree)
		}
		if err != nil {
			status.Problem = err.Error()
		}
		comparison.Attempts = append(comparison.Attempts, status)
	}
	return comparison, ctx.Err()
}

// DiffFormat is a flag of git diff.
type DiffFormat string

// The formats.
const (
	Patch DiffFormat = "--patch"
	Stat  DiffFormat = "--stat"
)

// Diff shows how one attempt's files differ from another's, or with a nil from, from the fan's base.
// It is empty if they do not.
func (c *Client) Diff(ctx context.Context, f protocol.Fan, from, to *protocol.Attempt, format DiffFormat) (string, error) {
	repo, discard, err := c.repo.WithTempObjects()
	if err != nil {
		return "", err
	}
	defer discard()
	before := f.Base
	if from != nil {
		before, _, err = treeOf(ctx, repo, *from)
		if err != nil {
			return "", err
		}
	}
	after, _, err := treeOf(ctx, repo, *to)
	if err != nil {
		return "", err
	}
	diff, err := repo.Diff(ctx, before, after, string(format))
	if err != nil || diff == "" {
		return "", err
	}
	return diff + "\n", nil
}

// treeOf returns a tree of an attempt's work: its worktree as it is now, or if that is gone, its branch.
func treeOf(ctx context.Context, repo git.Repo, a protocol.Attempt) (tree string, gone bool, err error) {
	worktree, err := repo.Worktree(ctx, a.Dir)
	if errors.Is(err, git.ErrGone) {
		tree = repo.Tree(ctx, a.Branch)
		if tree == "" {
			return "", true, message.New("attempt_gone", "the folder and the branch of attempt {attempt} are both gone", a.Number)
		}
		return tree, true, nil
	}
	if err != nil {
		return "", false, err
	}
	tree, err = worktree.View(ctx)
	return tree, false, err
}
