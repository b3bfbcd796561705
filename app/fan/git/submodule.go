package git

import (
	"context"
	"path/filepath"
	"strings"
)

// submoduleMode is that of a tree's entry for a submodule's commit.
const submoduleMode = "160000"

// fixedAuthor makes a commit's id depend on its tree and parents alone.
var fixedAuthor = []string{
	"GIT_AUTHOR_NAME=AgentDeck", "GIT_AUTHOR_EMAIL=agentdeck@localhost", "GIT_AUTHOR_DATE=@1000000000 +0000",
	"GIT_COMMITTER_NAME=AgentDeck", "GIT_COMMITTER_EMAIL=agentdeck@localhost", "GIT_COMMITTER_DATE=@1000000000 +0000",
}

// View is [Worktree.Snapshot] with the uncommitted changes in submodules too. Each such submodule stands at a commit that
// was made for the purpose, so the tree is only to be looked at, and the worktree must come from [Repo.WithTempObjects].
func (w Worktree) View(ctx context.Context) (string, error) {
	return w.writeTree(ctx, Worktree.stageWithSubmodules)
}

func (w Worktree) stageWithSubmodules(ctx context.Context) error {
	if err := w.stageAll(ctx); err != nil {
		return err
	}
	paths, err := w.nonEmptySubmodules(ctx)
	if err != nil {
		return err
	}
	for _, path := range paths {
		commit, err := w.viewSubmodule(ctx, filepath.Join(w.dir, path))
		if err != nil {
			return err
		}
		if commit == "" {
			continue
		}
		if _, err := w.run(ctx, "update-index", "--cacheinfo", submoduleMode, commit, filepath.ToSlash(path)); err != nil {
			return err
		}
	}
	return nil
}

// viewSubmodule lets the temporary store read the objects of the submodule in dir.
// It returns a commit of that submodule's files, or "" if they are those of its HEAD.
func (w Worktree) viewSubmodule(ctx context.Context, dir string) (string, error) {
	if !exists(filepath.Join(dir, ".git")) {
		return "", nil
	}
	sub := Worktree{repo: w.repo, folder: dir}
	sub.runner = w.repo.shared.with("GIT_DIR="+filepath.Join(dir, ".git"), "GIT_WORK_TREE="+dir)
	sub.dir = dir
	sub.runner = sub.withoutHooks(ctx)
	gitDir, err := sub.path(ctx, "--git-dir")
	if err != nil {
		return "", err
	}
	sub.gitDir = gitDir
	if err := addAlternate(w.repo.tempObjects, filepath.Join(gitDir, "objects")); err != nil {
		return "", err
	}
	tree, err := sub.View(ctx)
	if err != nil || tree == sub.Committed(ctx) {
		return "", err
	}
	return sub.with(fixedAuthor...).commit(ctx, tree, nil, "Uncommitted changes")
}

// submoduleChange is a submodule that stands at different commits in two trees.
type submoduleChange struct{ path, from, to string }

// openSubmodules returns two trees with each submodule that differs replaced by its files, where both commits are at hand.
func (r Repo) openSubmodules(ctx context.Context, from, to string) (newFrom, newTo string, _ error) {
	if r.tempObjects == "" {
		return from, to, nil
	}
	changes, err := r.submoduleChanges(ctx, from, to)
	if err != nil || len(changes) == 0 {
		return from, to, err
	}
	for _, change := range changes {
		from, err = r.graft(ctx, from, change.path, change.from)
		if err != nil {
			return "", "", err
		}
		to, err = r.graft(ctx, to, change.path, change.to)
		if err != nil {
			return "", "", err
		}
	}
	return r.openSubmodules(ctx, from, to) // they may have submodules of their own
}

// submoduleChanges lists those whose two commits are both at hand.
func (r Repo) submoduleChanges(ctx context.Context, from, to string) ([]submoduleChange, error) {
	entries, err := r.shared.list(ctx, "diff-tree", "-r", "-z", "--ignore-submodules=none", from, to, "--")
	if err != nil {
		return nil, err
	}
	var changes []submoduleChange
	for i := 0; i+1 < len(entries); i += 2 {
		rest, isSubmodule := strings.CutPrefix(entries[i], ":"+submoduleMode+" "+submoduleMode+" ")
		if !isSubmodule {
			continue
		}
		commits := strings.Fields(rest)
		change := submoduleChange{path: entries[i+1], from: commits[0], to: commits[1]}
		if r.shared.resolve(ctx, change.from+"^{tree}") != "" && r.shared.resolve(ctx, change.to+"^{tree}") != "" {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// graft returns a tree in which a commit's files take the place of the submodule at path.
func (r Repo) graft(ctx context.Context, tree, path, commit string) (string, error) {
	index := r.shared.with("GIT_INDEX_FILE="+filepath.Join(r.tempObjects, "index"), "GIT_WORK_TREE="+r.tempObjects)
	index.dir = r.tempObjects
	index.config = []string{"core.sparseCheckout=false"}
	steps := [][]string{
		{"read-tree", tree},
		{"update-index", "--force-remove", "--", path},
		{"read-tree", "-i", "--prefix=" + path + "/", commit},
	}
	for _, step := range steps {
		if _, err := index.run(ctx, step...); err != nil {
			return "", err
		}
	}
	return index.run(ctx, "write-tree")
}
