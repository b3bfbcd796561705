package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Unsaved is what [Worktree.Save] leaves out, as paths from the worktree's top.
type Unsaved struct {
	// Ignored are files, and folders with a slash at their end.
	Ignored []string `json:"ignored,omitempty"`
	// Clones are nested repositories and submodules whose remotes have all that they have.
	Clones []string `json:"clones,omitempty"`
	// Unique has the whole paths of those with work that is nowhere else.
	Unique []string `json:"-"`
	// Operation is the git command that stands half done, such as "rebase", if any.
	Operation string `json:"-"`
	// Refs are the worktree's own refs to tags, trees or blobs, which no branch can hold.
	Refs []string `json:"-"`
}

// Beyond returns the ignored files and the clones that an earlier listing has neither by name nor in one of its folders.
func (u Unsaved) Beyond(listed Unsaved) []string {
	ignored := slices.DeleteFunc(slices.Clone(u.Ignored), func(path string) bool {
		return slices.ContainsFunc(listed.Ignored, func(entry string) bool {
			return entry == path || strings.HasSuffix(entry, "/") && strings.HasPrefix(path, entry)
		})
	})
	clones := slices.DeleteFunc(slices.Clone(u.Clones), func(path string) bool { return slices.Contains(listed.Clones, path) })
	return append(ignored, clones...)
}

// Unsaved lists what would go with the worktree, even after [Worktree.Save] and [Worktree.SaveLoose].
func (w Worktree) Unsaved(ctx context.Context) (Unsaved, error) {
	u := Unsaved{Operation: w.unfinishedCommand(ctx, w.gitDir)}
	refs, err := w.run(ctx, "for-each-ref", "--format=%(objecttype) %(refname)", "refs/worktree")
	if err != nil {
		return u, err
	}
	for line := range strings.Lines(refs) {
		kind, ref, _ := strings.Cut(strings.TrimSpace(line), " ")
		if kind != "commit" {
			u.Refs = append(u.Refs, ref)
		}
	}
	if !w.Missing {
		if err := w.unsavedFiles(ctx, &u); err != nil {
			return u, err
		}
	}
	if u.Unique == nil { // or a submodule would be named twice
		u.Unique, err = unpushedModules(ctx, w.gitDir)
	}
	return u, err
}

// unsavedFiles adds to u the ignored files and the nested repositories in the worktree's folder.
func (w Worktree) unsavedFiles(ctx context.Context, u *Unsaved) error {
	entries, err := w.list(ctx, "status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "--untracked-files=normal", "--ignore-submodules=all")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if path, ok := strings.CutPrefix(entry, "!! "); ok {
			u.Ignored = append(u.Ignored, path)
		}
	}
	nested, err := w.nestedRepos(ctx)
	if err != nil {
		return err
	}
	for _, path := range nested {
		dir := filepath.Join(w.dir, path)
		if fullyPushed(ctx, dir) {
			u.Clones = append(u.Clones, path)
		} else {
			u.Unique = append(u.Unique, dir)
		}
	}
	return nil
}

// unfinishedSigns has the file or ref by which each unfinished command is known. The first that is found counts.
var unfinishedSigns = []struct{ command, file, ref string }{
	{command: "am", file: "rebase-apply/applying"},
	{command: "rebase", file: "rebase-apply"},
	{command: "rebase", file: "rebase-merge"},
	{command: "merge", file: "MERGE_HEAD"},
	{command: "merge", ref: "MERGE_AUTOSTASH"},
	{command: "revert", ref: "REVERT_HEAD"},
	{command: "cherry-pick", ref: "CHERRY_PICK_HEAD"},
	{command: "cherry-pick", file: "sequencer"},
	{command: "notes merge", ref: "NOTES_MERGE_PARTIAL"},
	{command: "bisect", file: "BISECT_LOG"},
}

// unfinishedCommand returns the git command that was begun and not finished in a git folder, or "".
// What it has yet to apply, and the changes that it stashed for the time being, are on no branch.
func (r runner) unfinishedCommand(ctx context.Context, gitDir string) string {
	for _, sign := range unfinishedSigns {
		if sign.file != "" && exists(filepath.Join(gitDir, sign.file)) {
			return sign.command
		}
		if sign.ref != "" && r.resolve(ctx, sign.ref) != "" {
			return sign.command
		}
	}
	return ""
}

// nestedRepos lists the folders that git does not look into: those with a .git, even if they
// are ignored, and a submodule's that holds files without one.
func (w Worktree) nestedRepos(ctx context.Context) ([]string, error) {
	submodules, err := w.nonEmptySubmodules(ctx)
	if err != nil {
		return nil, err
	}
	repos, err := foldersWithGit(w.dir)
	if err != nil {
		return nil, err
	}
	paths := slices.Concat(submodules, repos)
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

func (w Worktree) nonEmptySubmodules(ctx context.Context) ([]string, error) {
	entries, err := w.list(ctx, "ls-files", "-z", "--stage")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry, submoduleMode+" ") {
			continue
		}
		_, path, _ := strings.Cut(entry, "\t")
		files, _ := os.ReadDir(filepath.Join(w.dir, path)) // a missing folder holds nothing
		if len(files) > 0 {
			paths = append(paths, filepath.FromSlash(path))
		}
	}
	return paths, nil
}

// foldersWithGit lists the folders below top that hold a .git, as paths from top.
func foldersWithGit(top string) ([]string, error) {
	var paths []string
	err := filepath.WalkDir(top, func(path string, entry os.DirEntry, err error) error {
		if errors.Is(err, os.ErrNotExist) { // an agent may still be at work
			return nil
		}
		if err != nil || entry.Name() != ".git" {
			return err
		}
		dir := filepath.Dir(path)
		if dir != top && !isEmptyFile(entry) { // some tools leave an empty .git in their caches, to stop git's search
			paths = append(paths, dir[len(top)+1:])
		}
		if entry.IsDir() {
			return filepath.SkipDir
		}
		return nil
	})
	return paths, err
}

func isEmptyFile(entry os.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && info.Mode().IsRegular() && info.Size() == 0
}

// fullyPushed reports whether the nested repository at dir provably has no change, and no commit, that its remotes lack.
func fullyPushed(ctx context.Context, dir string) bool {
	nested := runner{dir: dir}.with("GIT_DIR="+filepath.Join(dir, ".git"), "GIT_WORK_TREE="+dir)
	changes, err := nested.run(ctx, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
	if err != nil || changes != "" {
		return false
	}
	files, err := nested.list(ctx, "ls-files", "-z", "-v")
	if err != nil || slices.ContainsFunc(files, nested.ignoresChangesTo) {
		return false
	}
	gitDir, err := nested.path(ctx, "--git-dir")
	if err != nil || !historyPushed(ctx, gitDir) {
		return false
	}
	modules, err := unpushedModules(ctx, gitDir)
	return err == nil && modules == nil
}

// historyPushed reports whether a git folder's remotes provably have all its commits, those that HEAD
// has since left included, and nothing depends on it: neither a half-done command nor a linked worktree.
func historyPushed(ctx context.Context, gitDir string) bool {
	r := runner{dir: gitDir}.with("GIT_DIR="+gitDir, "GIT_WORK_TREE="+gitDir) // its own folder may be gone
	if r.unfinishedCommand(ctx, gitDir) != "" || len(Linked(gitDir)) > 0 {
		return false
	}
	reflog, _ := r.run(ctx, "reflog", "--no-show-signature", "--format=%H %gs") // one with no commit has none
	var commits strings.Builder
	for line := range strings.Lines(reflog) {
		commit, how, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(how, "clone:") { // a clone at a tag has it on no remote branch
			commit = "^" + commit
		}
		commits.WriteString(commit + "\n")
	}
	r.input = commits.String()
	unpushed, err := r.run(ctx, "rev-list", "--max-count=1", "--all", "--stdin", "--not", "--remotes")
	return err == nil && unpushed == ""
}

// unpushedModules lists the submodules' repositories in a git folder that are not [historyPushed].
// They stay there when a submodule is deinitialised or removed.
func unpushedModules(ctx context.Context, gitDir string) ([]string, error) {
	var unpushed []string
	err := filepath.WalkDir(filepath.Join(gitDir, "modules"), func(path string, entry os.DirEntry, err error) error {
		switch {
		case errors.Is(err, os.ErrNotExist):
			return nil
		case err != nil:
			return err
		case !entry.IsDir() || !exists(filepath.Join(path, "HEAD")): // a submodule's name may have slashes
			return nil
		case !historyPushed(ctx, path):
			unpushed = append(unpushed, path)
			return filepath.SkipDir
		}
		inner, err := unpushedModules(ctx, path)
		unpushed = append(unpushed, inner...)
		if err != nil {
			return err
		}
		return filepath.SkipDir
	})
	return unpushed, err
}
