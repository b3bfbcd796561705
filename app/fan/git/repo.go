package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	heads = "refs/heads/"
	// discarded ends the name of a worktree's folder while that is being deleted.
	discarded = ".discarded"
)

// Repo is a repository, as it is seen from one folder.
type Repo struct {
	// Dir is the .git folder that all its worktrees share, with no link in its path.
	Dir string
	// Checkout is the top of the worktree that the folder is in, if it is in one.
	Checkout string

	here, shared runner
}

// Find returns the repository that dir is in.
func Find(ctx context.Context, dir string) (r Repo, err error) {
	if r.here.dir, err = filepath.EvalSymlinks(dir); err != nil {
		return r, err
	}
	if r.Dir, err = r.here.path(ctx, "--git-common-dir"); err != nil {
		if strings.Contains(err.Error(), "not a git repository") {
			err = fmt.Errorf("%s is not in a git repository; go to one, or run git init", dir)
		}
		return r, err
	}
	r.Checkout, _ = r.here.path(ctx, "--show-toplevel") // a bare repository has none
	r.shared = runner{dir: r.Dir}.with("GIT_DIR=" + r.Dir)
	return r, nil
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
	if commit := r.here.resolve(ctx, "HEAD^{commit}"); commit != "" {
		return commit, nil
	}
	return "", errors.New("there is no commit yet to start from; make one first")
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
	if _, err := r.shared.run(context.WithoutCancel(ctx), "worktree", "add", "--no-checkout", "-b", branch, "--", dir, commit); err != nil {
		return err
	}
	w, err := r.Worktree(ctx, dir) // which names the folder to git, or core.worktree could lead it to the checkout
	if err == nil {
		_, err = w.run(ctx, "reset", "--quiet", "--hard", "--no-recurse-submodules")
	}
	return err
}

// Remove deletes a linked worktree with all that is in it, or forgets one whose folder is gone. The folder
// is first moved aside, so that no later [Worktree.Save] can take a half-deleted one for the agent's work.
func (r Repo) Remove(ctx context.Context, dir string) error {
	aside := dir + discarded
	if err := removeAll(aside); err != nil {
		return err
	}
	if err := os.Rename(dir, aside); err != nil && exists(dir) {
		return err
	}
	_, _ = r.shared.run(ctx, "worktree", "remove", "--force", "--force", "--", dir) // it may know of none there
	return removeAll(aside)
}

func removeAll(dir string) error {
	_ = filepath.WalkDir(dir, func(path string, entry os.DirEntry, _ error) error { // RemoveAll reports what stays
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // some tools make their caches read-only
		}
		return nil
	})
	if err := os.RemoveAll(dir); err != nil {
		return fmt.Errorf("%w; delete %s yourself", err, dir)
	}
	return nil
}

// Prune deletes a branch if it still stands at the commit, and no worktree is on it.
func (r Repo) Prune(ctx context.Context, branch, commit string) error {
	users, err := r.users(ctx, branch)
	if err == nil && len(users) == 0 && r.shared.resolve(ctx, heads+branch) == commit {
		_, err = r.shared.run(ctx, "update-ref", "--no-deref", "-d", heads+branch, commit)
	}
	return err
}

// Scratch returns the repository with a temporary store for new objects, so that looking leaves nothing in it.
func (r Repo) Scratch() (_ Repo, discard func(), _ error) {
	dir, err := os.MkdirTemp("", "agentdeck-objects-")
	if err != nil {
		return r, nil, err
	}
	discard = func() { _ = os.RemoveAll(dir) } // or else with the system's other temporary files
	info := filepath.Join(dir, "info")
	err = errors.Join(os.Mkdir(info, 0o700), os.WriteFile(filepath.Join(info, "alternates"), []byte(filepath.Join(r.Dir, "objects")+"\n"), 0o600))
	if err != nil {
		discard()
	}
	r.shared = r.shared.with("GIT_OBJECT_DIRECTORY=" + dir)
	return r, discard, err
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
		c = Changes{c.Files + 1, c.Added + added, c.Removed + removed}
	}
	return &c, nil
}

// Diff compares two trees or commits, in the format that a flag of git diff gives.
func (r Repo) Diff(ctx context.Context, from, to, format string) (string, error) {
	return r.shared.run(ctx, "diff-tree", "-r", "--find-renames", format, from, to, "--")
}
