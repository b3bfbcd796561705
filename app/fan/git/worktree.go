package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"agentdeck/core/message"
)

// Worktree is a linked worktree.
type Worktree struct {
	runner
	// Missing is set if its folder was moved or deleted behind git's back, so that only what git keeps for it is left.
	Missing bool

	repo   Repo
	folder string
	// gitDir has its HEAD, index, reflog and submodules.
	gitDir string
}

// ErrGone means that a worktree's folder does not exist.
var ErrGone = message.New("worktree_gone", "the worktree is gone")

// Worktree returns the worktree in dir, or [ErrGone].
func (r Repo) Worktree(ctx context.Context, dir string) (Worktree, error) {
	if !exists(dir) {
		return Worktree{}, ErrGone
	}
	w := Worktree{repo: r, folder: dir}
	// If git searched for the repository of a damaged worktree, it could find another one further up.
	w.runner = r.shared.with("GIT_DIR="+filepath.Join(dir, ".git"), "GIT_WORK_TREE="+dir)
	w.dir = dir
	w.gitDir, _ = w.path(ctx, "--git-dir") // without one it is no worktree
	registered := Linked(r.Dir)[dir]
	inThisRepo := filepath.Dir(filepath.Dir(w.gitDir)) == r.Dir
	mislinked := registered != "" && registered != w.gitDir
	if inThisRepo && !mislinked {
		return w, nil
	}
	if ctx.Err() != nil {
		return w, context.Cause(ctx)
	}
	return w, message.New("not_a_worktree", "{folder} is no longer a worktree of this repository; try git worktree repair, or move the folder away", dir)
}

// WorktreeOrRemains is [Repo.Worktree], but also returns one that is [Worktree.Missing].
// A worktree that [Repo.Remove] has begun to delete is gone.
func (r Repo) WorktreeOrRemains(ctx context.Context, dir string) (Worktree, error) {
	gitDir := Linked(r.Dir)[dir]
	if gitDir == "" || exists(dir) || exists(dir+discardedSuffix) {
		return r.Worktree(ctx, dir)
	}
	w := Worktree{Missing: true, repo: r, folder: dir, gitDir: gitDir}
	w.runner = r.shared.with("GIT_DIR="+gitDir, "GIT_WORK_TREE="+gitDir)
	w.dir = gitDir
	return w, nil
}

// Branch returns the branch that is checked out, or nothing if HEAD is detached.
func (w Worktree) Branch(ctx context.Context) string { return w.branch(ctx) }

// Head returns the commit that is checked out, or nothing on a branch with no commit.
func (w Worktree) Head(ctx context.Context) string { return w.resolve(ctx, "HEAD^{commit}") }

// Locked reports whether git worktree lock guards it from removal.
func (w Worktree) Locked() bool { return exists(filepath.Join(w.gitDir, "locked")) }

// Committed returns the tree of HEAD, or nothing on a branch with no commit.
func (w Worktree) Committed(ctx context.Context) string { return w.resolve(ctx, "HEAD^{tree}") }

// Snapshot returns a tree of the files as they are now: untracked ones too, but neither ignored ones nor nested repositories.
func (w Worktree) Snapshot(ctx context.Context) (string, error) {
	return w.writeTree(ctx, Worktree.stageAll)
}

// staged returns a tree of what is staged, less the files that have conflicts.
func (w Worktree) staged(ctx context.Context) (string, error) {
	return w.writeTree(ctx, Worktree.dropConflicts)
}

// writeTree edits a copy of the index, and returns its tree.
func (w Worktree) writeTree(ctx context.Context, edit func(Worktree, context.Context) error) (string, error) {
	dir, err := os.MkdirTemp("", "agentdeck-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	index := filepath.Join(dir, "index")
	if err := copyIndex(filepath.Join(w.gitDir, "index"), index); err != nil {
		return "", err
	}
	w.runner = w.with("GIT_INDEX_FILE=" + index)
	w.config = []string{"core.sparseCheckout=false"} // or git would add no file outside the cone
	if err := edit(w, ctx); err != nil {
		return "", err
	}
	return w.run(ctx, "write-tree")
}

// dropConflicts takes the unmerged files out of the index, since no tree can hold them.
func (w Worktree) dropConflicts(ctx context.Context) error {
	entries, err := w.list(ctx, "ls-files", "-z", "--unmerged")
	if err != nil || len(entries) == 0 {
		return err
	}
	for _, entry := range entries {
		_, path, _ := strings.Cut(entry, "\t")
		w.input += path + "\x00"
	}
	_, err = w.run(ctx, "update-index", "--force-remove", "-z", "--stdin")
	return err
}

// copyIndex copies an index with its modification time, by which git knows
// which files may have changed within the second that they were staged.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// stageAll does git add --all. It includes the files whose changes git was told to ignore, and leaves out nested repositories.
func (w Worktree) stageAll(ctx context.Context) error {
	entries, err := w.list(ctx, "ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	add := []string{"add", "--all", "--", "."}
	var ignored []string
	for _, entry := range entries {
		tag, path := splitTagged(entry)
		nestedRepo := tag == '?' && strings.HasSuffix(path, "/")
		switch {
		case nestedRepo:
			add = append(add, ":(exclude,literal)"+path)
		case w.ignoresChangesTo(entry):
			ignored = append(ignored, path)
		}
	}
	if err := w.clearIgnoreFlags(ctx, ignored); err != nil {
		return err
	}
	_, err = w.run(ctx, add...)
	return err
}

// clearIgnoreFlags has git notice changes to these files again.
func (r runner) clearIgnoreFlags(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	r.input = strings.Join(paths, "\x00") + "\x00"
	for _, flag := range []string{"--no-assume-unchanged", "--no-skip-worktree"} {
		if _, err := r.run(ctx, "update-index", flag, "-z", "--stdin"); err != nil {
			return err
		}
	}
	return nil
}

// splitTagged splits an entry of ls-files -v, such as "H main.go".
func splitTagged(entry string) (tag byte, path string) { return entry[0], entry[2:] }

// ignoresChangesTo reports whether git was told to see no change in a file, which is given as ls-files -v lists it.
func (r runner) ignoresChangesTo(entry string) bool {
	tag, path := splitTagged(entry)
	switch tag {
	case 'h': // assume-unchanged
		return true
	case 'S', 's': // skip-worktree, which also marks the files that a sparse checkout leaves out
		return exists(filepath.Join(r.dir, path))
	}
	return false
}

// exists reports whether a file is there. If that cannot be told, it counts as there.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, os.ErrNotExist)
}
