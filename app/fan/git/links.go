package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Linked returns the folder that a repository keeps for each of its linked worktrees, by the path
// at which it last knew that worktree. It reads files only, so it needs no git and runs nothing.
func Linked(repoDir string) map[string]string {
	linked := map[string]string{}
	root := filepath.Join(repoDir, "worktrees")
	entries, _ := os.ReadDir(root) // missing until the first is made
	for _, entry := range entries {
		gitDir := filepath.Join(root, entry.Name())
		if link := readLink(filepath.Join(gitDir, "gitdir")); link != "" {
			linked[filepath.Dir(link)] = gitDir
		}
	}
	return linked
}

// readLink returns the path in one of the two files that tie a worktree to its repository, or "".
func readLink(file string) string {
	data, err := os.ReadFile(file)
	if err != nil {
		return ""
	}
	path := strings.TrimRight(strings.TrimPrefix(string(data), "gitdir: "), "\r\n")
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(file), path)
}

// Relink repairs the link from the worktree in dir to the repository, if the repository was moved.
func (r Repo) Relink(ctx context.Context, dir string) error {
	target := readLink(filepath.Join(dir, ".git"))
	broken := target != "" && !exists(target)
	if !broken || Linked(r.Dir)[dir] == "" {
		return nil
	}
	_, err := r.shared.run(ctx, "worktree", "repair")
	return err
}

// checkout is a worktree as git lists it.
type checkout struct {
	dir string
	// branch is empty if HEAD is detached.
	branch string
}

// checkouts lists the worktrees, the main one first.
func (r Repo) checkouts(ctx context.Context) ([]checkout, error) {
	out, err := r.shared.run(ctx, "worktree", "list", "--porcelain")
	if err != nil {
		return nil, err
	}
	var all []checkout
	for line := range strings.SplitSeq(out, "\n") {
		if dir, ok := strings.CutPrefix(line, "worktree "); ok {
			all = append(all, checkout{dir: filepath.FromSlash(dir)})
		}
		if branch, ok := strings.CutPrefix(line, "branch "+heads); ok {
			all[len(all)-1].branch = branch
		}
	}
	return all, nil
}

// worktreesOn lists the worktrees that have a branch checked out.
func (r Repo) worktreesOn(ctx context.Context, branch string) ([]string, error) {
	all, err := r.checkouts(ctx)
	if err != nil {
		return nil, err
	}
	var dirs []string
	for _, c := range all {
		if c.branch == branch {
			dirs = append(dirs, c.dir)
		}
	}
	return dirs, nil
}

// MovedTo returns where the worktree that was made in dir, on a branch, is now: at the end of
// a link that was left in its place, or where git has that branch. It returns "" if it is
// still in dir, or is not found.
func (r Repo) MovedTo(ctx context.Context, dir, branch string) (string, error) {
	if exists(dir) {
		resolved, err := filepath.EvalSymlinks(dir)
		if err != nil || resolved == dir {
			return "", nil //nolint:nilerr // a link to nowhere is refused by [Repo.Worktree]
		}
		return resolved, nil
	}
	all, err := r.checkouts(ctx)
	if err != nil {
		return "", err
	}
	for i, c := range all {
		isMain := i == 0
		if !isMain && c.branch == branch && exists(c.dir) {
			return c.dir, nil
		}
	}
	return "", nil
}
