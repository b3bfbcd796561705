package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// maxNamed is how many files a refusal names.
const maxNamed = 5

// Merge is a merge that has been worked out, and not yet applied. Until then no branch and no file has changed.
type Merge struct {
	// Checkout is the folder that has the branch checked out, if any has.
	Checkout string

	runner   // runs git in Checkout, if there is one
	into     string
	old, tip string
}

// Needed is false if the branch has the commit already.
func (m Merge) Needed() bool { return m.tip != m.old }

// PlanMerge works out how to merge a commit into a branch. It fails if they conflict, or if the branch's checkout has work that is not committed.
func (r Repo) PlanMerge(ctx context.Context, into, commit, subject string) (Merge, error) {
	m := Merge{runner: r.shared, into: into, old: r.Tip(ctx, into)}
	if m.old == "" {
		return m, message.New("merge_branch_gone", "the branch {branch} no longer exists", into)
	}
	m.tip = m.old
	if r.Contains(ctx, into, commit) {
		return m, nil
	}
	var err error
	m.Checkout, err = r.checkoutOf(ctx, into)
	if err != nil {
		return m, err
	}
	if m.Checkout != "" {
		m.runner = r.here
		m.dir = m.Checkout
		if err := m.checkClean(ctx); err != nil {
			return m, err
		}
	}
	m.tip, err = m.join(ctx, commit, subject)
	if err != nil || m.Checkout == "" {
		return m, err
	}
	return m, m.checkIgnored(ctx)
}

// Draft returns the commit that [Worktree.Save] would put on a branch. It moves no branch.
func (w Worktree) Draft(ctx context.Context, branch, message string) (string, error) {
	return w.commitFiles(ctx, w.resolve(ctx, heads+branch), message)
}

// checkoutOf returns the folder that has a branch checked out, or "".
func (r Repo) checkoutOf(ctx context.Context, branch string) (string, error) {
	if r.Checkout != "" && r.Branch(ctx) == branch { // git lists the wrong folder for a checkout whose .git is elsewhere
		return r.Checkout, nil
	}
	dirs, err := r.worktreesOn(ctx, branch)
	if err != nil || len(dirs) == 0 {
		return "", err
	}
	return dirs[0], nil
}

// checkClean fails unless all of the checkout's work is committed.
func (m Merge) checkClean(ctx context.Context) error {
	gitDir, err := m.path(ctx, "--git-dir")
	if err != nil {
		return err
	}
	if command := m.unfinishedCommand(ctx, gitDir); command != "" {
		return message.New("merge_checkout_busy", "{folder} is in the middle of a git {command}; finish that first", m.Checkout, command)
	}
	entries, err := m.list(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal")
	if err != nil || len(entries) == 0 {
		return err
	}
	var paths []string
	for _, entry := range entries {
		paths = append(paths, entry[len("XY "):])
	}
	return message.New("merge_checkout_dirty", "{folder} has uncommitted work in {files}; commit or stash that first", m.Checkout, someOf(paths))
}

// join returns the commit that the branch is to move to.
func (m Merge) join(ctx context.Context, commit, subject string) (string, error) {
	if m.isAncestor(ctx, m.old, commit) {
		return commit, nil
	}
	entries, err := m.list(ctx, "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", m.old, commit)
	switch {
	case err == nil:
		return m.commit(ctx, entries[0], []string{m.old, commit}, subject)
	case len(entries) > 0: // it prints a tree, and then the files that conflict
		return "", message.New("merge_conflict", "it conflicts with {branch} in {files}; have its agent merge {branch} and resolve that, or keep it without --merge",
			m.into, someOf(entries[1:]))
	case strings.Contains(err.Error(), "usage:"):
		return "", message.New("merge_git_too_old", "{branch} has moved on, and merging then takes git 2.38 or later; keep it without --merge", m.into)
	}
	return "", err
}

// checkIgnored fails if the merge brings a file that would overwrite an ignored one, which git does without asking.
func (m Merge) checkIgnored(ctx context.Context) error {
	added, err := m.list(ctx, "diff-tree", "-r", "-z", "--name-only", "--find-renames", "--diff-filter=A", m.old, m.tip, "--")
	if err != nil {
		return err
	}
	var taken []string
	for _, path := range added {
		info, err := os.Lstat(filepath.Join(m.Checkout, path))
		if err == nil && !info.IsDir() {
			taken = append(taken, path)
		}
	}
	if taken == nil {
		return nil
	}
	return message.New("merge_overwrites_ignored", "it would overwrite {files}, which git ignores in {folder}; move that away, or take it out of the attempt",
		someOf(taken), m.Checkout)
}

// Apply moves the branch, and the files of its checkout with it.
func (m Merge) Apply(ctx context.Context) error {
	switch {
	case !m.Needed():
		return nil
	case m.resolve(ctx, heads+m.into) != m.old:
		return message.New("merge_branch_moved", "{branch} has just changed; try again", m.into)
	case m.Checkout == "": // unlike update-ref, this refuses a branch that is being rebased
		return m.write(ctx, "branch", "--force", "--no-track", "--", m.into, m.tip)
	}
	m.config = []string{"submodule.recurse=false"}
	// Each flag overrules what the branch's mergeOptions may say.
	return m.write(ctx, "merge", "--quiet", "--ff-only", "--no-squash", "--commit", "--no-autostash", "--no-verify-signatures", "--no-overwrite-ignore", m.tip)
}

// someOf names the first few paths.
func someOf(paths []string) string {
	if len(paths) == 0 {
		return "its folders"
	}
	if len(paths) > maxNamed {
		return session.PrintableCommand(paths[:maxNamed]...) + " …"
	}
	return session.PrintableCommand(paths...)
}
