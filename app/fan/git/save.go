package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Save commits the worktree's files to a branch, on top of both that and HEAD, and returns the branch.
// Of a [Worktree.Missing] one it commits what was staged. If another worktree is on the branch,
// it commits to a new branch beside it, since moving the branch would change that worktree.
func (w Worktree) Save(ctx context.Context, branch, message string) (string, error) {
	old := w.resolve(ctx, heads+branch)
	tip, err := w.commitFiles(ctx, old, message)
	if err != nil || tip == old {
		return branch, err
	}
	worktrees, err := w.repo.worktreesOn(ctx, branch)
	if err != nil {
		return "", err
	}
	stays := func(dir string) bool { return dir != w.folder || w.Missing } // a missing folder may only have been moved
	if slices.ContainsFunc(worktrees, stays) {
		return w.Save(ctx, branch+"-saved", message)
	}
	return branch, w.repo.shared.write(ctx, "update-ref", "--no-deref", "-m", message, heads+branch, tip, old)
}

// Commit is [Worktree.Save] for a worktree that stays: it is then on the branch, with nothing left to commit. Its files are not touched.
func (w Worktree) Commit(ctx context.Context, branch, message string) (string, error) {
	branch, err := w.Save(ctx, branch, message)
	if err != nil {
		return "", err
	}
	on, err := w.repo.worktreesOn(ctx, branch)
	if err != nil {
		return "", err
	}
	if len(on) == 0 {
		if err := w.write(ctx, "symbolic-ref", "-m", message, "HEAD", heads+branch); err != nil {
			return "", err
		}
	}
	return branch, w.write(ctx, "read-tree", "--reset", "--no-recurse-submodules", "HEAD")
}

// commitFiles returns a commit that has the worktree's files, and descends from HEAD, from what is staged and from old.
func (w Worktree) commitFiles(ctx context.Context, old, message string) (string, error) {
	staged, err := w.staged(ctx)
	if err != nil {
		return "", err
	}
	files := staged
	if !w.Missing {
		files, err = w.Snapshot(ctx)
		if err != nil {
			return "", err
		}
	}
	tips, err := w.tips(ctx, w.Head(ctx), old)
	if err != nil {
		return "", err
	}
	// The index is one commit behind if an earlier save was cut short.
	inHistory := staged == w.Committed(ctx) || staged == w.resolve(ctx, "HEAD~^{tree}")
	if !inHistory && staged != files {
		commit, err := w.commit(ctx, staged, tips, message+", as staged")
		if err != nil {
			return "", err
		}
		tips = []string{commit}
	}
	if len(tips) == 1 && w.resolve(ctx, tips[0]+"^{tree}") == files {
		return tips[0], nil
	}
	return w.commit(ctx, files, tips, message)
}

// SaveLoose makes a branch for the commits that git would forget along with the worktree: those that only
// its own reflog or refs lead to. It returns the branch, which has the given name if that is free, or "" if
// there are no such commits.
func (w Worktree) SaveLoose(ctx context.Context, name, message string) (string, error) {
	tips, err := w.looseTips(ctx)
	if err != nil || len(tips) == 0 {
		return "", err
	}
	tip := tips[0]
	if len(tips) > 1 {
		tip, err = w.commit(ctx, tip+"^{tree}", tips, message)
		if err != nil {
			return "", err
		}
	}
	branch := name
	for n := 2; w.resolve(ctx, heads+branch) != ""; n++ {
		branch = fmt.Sprint(name, "-", n)
	}
	return branch, w.repo.shared.write(ctx, "update-ref", "--no-deref", "-m", message, heads+branch, tip, "")
}

// looseTips returns the fewest commits that hold all those which the worktree reaches, and the main one does not.
func (w Worktree) looseTips(ctx context.Context) ([]string, error) {
	own := w.runner
	own.input = w.resolve(ctx, "ORIG_HEAD^{commit}")
	reached, err := own.run(ctx, "rev-list", "--single-worktree", "--all", "--reflog", "--stdin", "--not", "--branches", "--tags", "--remotes")
	if err != nil || reached == "" {
		return nil, err
	}
	shared := w.repo.shared
	shared.input = reached
	loose, err := shared.run(ctx, "rev-list", "--topo-order", "--parents", "--single-worktree", "--stdin", "--not", "--all", "--reflog")
	var tips []string
	isParent := map[string]bool{}
	for line := range strings.Lines(loose) { // children come before their parents
		commits := strings.Fields(line)
		if !isParent[commits[0]] {
			tips = append(tips, commits[0])
		}
		for _, parent := range commits[1:] {
			isParent[parent] = true
		}
	}
	return tips, err
}

// tips returns those of two commits that are not an ancestor of the other. Either may be "".
func (w Worktree) tips(ctx context.Context, a, b string) ([]string, error) {
	if a == "" || b == "" {
		return strings.Fields(a + b), nil
	}
	out, err := w.run(ctx, "merge-base", "--independent", a, b)
	return strings.Fields(out), err
}

// commit makes a commit, which is AgentDeck's own if git does not know the user.
func (r runner) commit(ctx context.Context, tree string, parents []string, message string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", message, tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	commit, err := r.run(ctx, args...)
	if err == nil {
		return commit, nil
	}
	return r.with(
		"GIT_AUTHOR_NAME=AgentDeck", "GIT_AUTHOR_EMAIL=agentdeck@localhost",
		"GIT_COMMITTER_NAME=AgentDeck", "GIT_COMMITTER_EMAIL=agentdeck@localhost",
	).run(ctx, args...)
}
