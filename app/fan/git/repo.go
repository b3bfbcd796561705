package git

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"agentdeck/core/message"
)

const (
	heads = "refs/heads/"
	// discardedSuffix ends the name of a worktree's folder while that is being deleted.
	discardedSuffix = ".discarded"
)

// Repo is a repository, as it is seen from one folder.
type Repo struct {
	// Dir is the .git folder that all its worktrees share, with no link in its path.
	Dir string
	// Checkout is the top of the worktree that the folder is in, if it is in one.
	Checkout string

	here   runner // runs git in the folder
	shared runner // runs git in Dir, outside any worktree
	// tempObjects is the store of [Repo.WithTempObjects], if it has one.
	tempObjects string
}

// Find returns the repository that dir is in.
func Find(ctx context.Context, dir string) (Repo, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return Repo{}, err
	}
	here := runner{dir: resolved}
	gitDir, err := here.path(ctx, "--git-common-dir")
	if err != nil && strings.Contains(err.Error(), "not a git repository") {
		return Repo{}, message.New(message.NotInRepository, "{folder} is not in a git repository; go to one, or run git init", dir)
	}
	if err != nil {
		return Repo{}, err
	}
	checkout, _ := here.path(ctx, "--show-toplevel") // a bare repository has none
	here = here.withoutHooks(ctx)
	shared := here.with("GIT_DIR=" + gitDir)
	shared.dir = gitDir
	return Repo{Dir: gitDir, Checkout: checkout, here: here, shared: shared}, nil
}

// path asks rev-parse for a path that exists.
func (r runner) path(ctx context.Context, flag string) (string, error) {
	path, err := r.run(ctx, "rev-parse", flag)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.dir, path)
	}
	return filepath.EvalSymlinks(path)
}

// Head returns the commit that is checked out.
func (r Repo) Head(ctx context.Context) (string, error) {
	commit := r.here.resolve(ctx, "HEAD^{commit}")
	if commit == "" {
		return "", message.New("no_commit", "there is no commit yet to start from; make one first")
	}
	return commit, nil
}

// Branch returns the branch that is checked out, or nothing if HEAD is detached.
func (r Repo) Branch(ctx context.Context) string { return r.here.branch(ctx) }

// Tip returns the commit of a branch, or nothing if there is no such branch.
func (r Repo) Tip(ctx context.Context, branch string) string {
	return r.shared.resolve(ctx, heads+branch)
}

// Contains reports whether a branch has a commit in its history.
func (r Repo) Contains(ctx context.Context, branch, commit string) bool {
	return r.shared.isAncestor(ctx, commit, heads+branch)
}

// isAncestor is true too of a commit and itself, and false if git cannot tell.
func (r runner) isAncestor(ctx context.Context, older, newer string) bool {
	_, err := r.run(ctx, "merge-base", "--is-ancestor", older, newer)
	return err == nil
}

// Dirty reports whether the checkout has work that is not committed.
func (r Repo) Dirty(ctx context.Context) bool {
	changed, _ := r.here.run(ctx, "status", "--porcelain", "--untracked-files=normal") // a bare repository has none
	return changed != ""
}

// Branches lists the names of the branches.
func (r Repo) Branches(ctx context.Context) ([]string, error) {
	out, err := r.shared.run(ctx, "for-each-ref", "--format=%(refname:strip=2)", heads)
	return strings.Split(out, "\n"), err
}

// Tree returns the tree of a branch, or nothing if there is no such branch.
func (r Repo) Tree(ctx context.Context, branch string) string {
	return r.shared.resolve(ctx, heads+branch+"^{tree}")
}

// Add makes a worktree in dir, on a new branch at a commit. Only the checking out of its files can be cut short.
func (r Repo) Add(ctx context.Context, dir, branch, commit string) error {
	_, err := r.shared.run(context.WithoutCancel(ctx), "worktree", "add", "--no-checkout", "-b", branch, "--", dir, commit)
	if err != nil {
		return err
	}
	// A Worktree names its folder to git. Otherwise core.worktree could point the reset at the user's checkout.
	w, err := r.Worktree(ctx, dir)
	if err != nil {
		return err
	}
	_, err = w.run(ctx, "reset", "--quiet", "--hard", "--no-recurse-submodules")
	return err
}

// Remove deletes a linked worktree with all that is in it, or forgets one whose folder is gone. The folder
// is first moved aside, so that no later [Worktree.Save] can take a half-deleted one for the agent's work.
func (r Repo) Remove(ctx context.Context, dir string) error {
	aside := dir + discardedSuffix
	if err := removeAll(aside); err != nil {
		return err
	}
	err := os.Rename(dir, aside)
	if err != nil && exists(dir) {
		return err
	}
	_ = r.shared.write(ctx, "worktree", "remove", "--force", "--force", "--", dir) // it may know of none there
	return removeAll(aside)
}

// removeAll is [os.RemoveAll], for read-only folders too.
func removeAll(dir string) error {
	_ = filepath.WalkDir(dir, func(path string, entry os.DirEntry, _ error) error { // RemoveAll reports what stays
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // some tools make their caches read-only
		}
		return nil
	})
	if err := os.RemoveAll(dir); err != nil {
		return message.New("delete_it_yourself", "{cause}; delete {folder} yourself", err, dir)
	}
	return nil
}

// DeleteUnchangedBranch deletes a branch if it still points at the commit, and no worktree is on it.
func (r Repo) DeleteUnchangedBranch(ctx context.Context, branch, commit string) error {
	worktrees, err := r.worktreesOn(ctx, branch)
	if err != nil {
		return err
	}
	if len(worktrees) > 0 || r.shared.resolve(ctx, heads+branch) != commit {
		return nil
	}
	return r.shared.write(ctx, "update-ref", "--no-deref", "-d", heads+branch, commit)
}

// WithTempObjects returns the repository with a temporary store for new objects, so that
// a snapshot which is only looked at leaves nothing behind. discard deletes that store.
func (r Repo) WithTempObjects() (_ Repo, discard func(), _ error) {
	dir, err := os.MkdirTemp("", "agentdeck-objects-")
	if err != nil {
		return Repo{}, nil, err
	}
	discard = func() { _ = os.RemoveAll(dir) } // what stays goes with the system's other temporary files
	if err := addAlternate(dir, filepath.Join(r.Dir, "objects")); err != nil {
		discard()
		return Repo{}, nil, err
	}
	r.shared = r.shared.with("GIT_OBJECT_DIRECTORY=" + dir)
	r.here = r.here.with("GIT_OBJECT_DIRECTORY=" + dir)
	r.tempObjects = dir
	return r, discard, nil
}

// addAlternate has the object store in dir also read the objects of another.
func addAlternate(dir, other string) error {
	path := filepath.Join(dir, "info", "alternates")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	earlier, _ := os.ReadFile(path) // missing at first
	return os.WriteFile(path, append(earlier, other+"\n"...), 0o600)
}

// Changes is how two trees differ. A binary file has no lines.
type Changes struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// Changes counts what leads from one tree or commit to another.
func (r Repo) Changes(ctx context.Context, from, to string) (*Changes, error) {
	out, err := r.Diff(ctx, from, to, "--numstat")
	if err != nil {
		return nil, err
	}
	var c Changes
	for line := range strings.Lines(out) {
		counts := strings.SplitN(line, "\t", 3)
		added, _ := strconv.Atoi(counts[0])
		removed, _ := strconv.Atoi(counts[1])
		c.Files++
		c.Added += added
		c.Removed += removed
	}
	return &c, nil
}

// Diff compares two trees or commits, in the format that a flag of git diff gives.
// It looks into each submodule whose commits are at hand, as they are after [Worktree.View].
func (r Repo) Diff(ctx context.Context, from, to, format string) (string, error) {
	from, to, err := r.openSubmodules(ctx, from, to)
	if err != nil {
		return "", err
	}
	return r.shared.run(ctx, "diff-tree", "-r", "--ignore-submodules=none", "--find-renames", format, from, to, "--")
}
