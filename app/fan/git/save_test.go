package git

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
)

// saveAll saves what git has of the worktree, and returns the branches that took it.
func (s *site) saveAll() string {
	s.Helper()
	w, err := s.repo.WorktreeOrRemains(s.Context(), s.dir)
	s.must(err)
	branch, err := w.Save(s.Context(), "try", "saved")
	s.must(err)
	loose, err := w.SaveLoose(s.Context(), "try-loose", "loose")
	s.must(err)
	return strings.TrimSpace(branch + " " + loose)
}

func TestWorkThatOnlyTheWorktreeLeadsToGetsABranch(t *testing.T) {
	const (
		commit = "echo precious >p; git add p; git commit -qm p; "
		unseen = `"$(git commit-tree -m p "$(printf '100644 blob %s\tp' "$(echo precious | git hash-object -w --stdin)" | git mktree)")"`
	)
	for name, c := range map[string]struct{ work, branches string }{
		"left on a detached HEAD":   {"git checkout -q --detach; " + commit + "git checkout -q try", "try try-loose"},
		"left twice":                {"git checkout -q --detach; " + commit + "git checkout -q HEAD~; git commit -qm q --allow-empty; git checkout -q try", "try try-loose"},
		"left for an orphan branch": {"git checkout -q --detach; " + commit + "git checkout -q try; git checkout -q --orphan new", "try try-loose"},
		"on a deleted branch":       {"git checkout -qb side; " + commit + "git checkout -q try; git branch -qD side", "try try-loose"},
		"on its own ref":            {"git update-ref refs/worktree/mine " + unseen, "try try-loose"},
		"the name is taken":         {"git branch try-loose; git update-ref refs/worktree/mine " + unseen, "try try-loose-2"},
		"amended":                   {commit + "git commit -q --amend -m better", "try"},
		"stashed":                   {"echo precious >p; git stash -qu", "try"},
		"staged beside a conflict": {`echo x >a; git stash -q; echo y >a; git commit -qam y; git stash pop || true
			echo precious >p; git add p; rm p`, "try"},
		"deleted while detached": {"git checkout -q --detach; " + commit + `rm -r "$PWD"`, "try"},
		"deleted with it staged": {`echo precious >p; git add p; rm -r "$PWD"`, "try-saved"},
		"deleted after leaving":  {"git checkout -q --detach; " + commit + `git checkout -q try; rm -r "$PWD"`, "try try-loose"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.sh(s.dir, c.work)
			if got := s.saveAll(); got != c.branches {
				t.Errorf("it went to %q, want %q", got, c.branches)
			}
			s.must(s.repo.Remove(t.Context(), s.dir))
			s.sh(s.checkout, `git rev-list --objects --all | grep "$(echo precious | git hash-object --stdin)"`)
		})
	}
}

func TestSavingAFolderThatWasMovedLeavesItAsItWas(t *testing.T) {
	s := newSite(t)
	const look = "git status --porcelain --branch; git rev-parse HEAD"
	before := s.sh(s.dir, "echo staged >p; git add p; echo new >q; "+look)
	s.sh(s.top, "mv 1 elsewhere")
	s.saveAll()
	if after := s.sh(filepath.Join(s.top, "elsewhere"), look); after != before {
		t.Errorf("it went from\n%s\nto\n%s", before, after)
	}
}

func TestAMovedWorktreeIsFound(t *testing.T) {
	for script, want := range map[string]string{
		"true": "",
		"git -C checkout worktree move ../1 ../new": "new",
		"mv 1 new; git -C new worktree repair":      "new",
		"mv 1 new; ln -s new 1":                     "new",
		"mv 1 new":                                  "",
		"cd checkout; git worktree remove ../1; git checkout -qf try --": "",
	} {
		t.Run("", func(t *testing.T) {
			s := newSite(t)
			s.sh(s.top, script)
			got, err := s.repo.MovedTo(t.Context(), s.dir, "try")
			if err != nil || strings.TrimPrefix(got, s.top+"/") != want {
				t.Errorf("after %s: got %q, %v; want %q", script, got, err, want)
			}
		})
	}
}

func TestSwappedFoldersAreNotTakenForEachOther(t *testing.T) {
	s := newSite(t)
	s.sh(s.top, "git -C checkout worktree add -q ../2; mv 1 x; mv 2 1; mv x 2")
	if _, err := s.repo.WorktreeOrRemains(t.Context(), s.dir); err == nil || errors.Is(err, ErrGone) {
		t.Errorf("got %v", err)
	}
}

func (s *site) unsaved() Unsaved {
	s.Helper()
	w, err := s.repo.WorktreeOrRemains(s.Context(), s.dir)
	s.must(err)
	u, err := w.Unsaved(s.Context())
	s.must(err)
	return u
}

func TestAHalfDoneCommandIsUnsaved(t *testing.T) {
	const diverge = "git checkout -qb other; echo x >a; git commit -qam x; git checkout -q try; echo y >a; git commit -qam y; "
	for script, want := range map[string]string{
		"echo mine >sub/b; ! git rebase --autostash other":      "rebase",
		"! git rebase --apply other":                            "rebase",
		`! git rebase other; rm -r "$PWD"`:                      "rebase",
		"git format-patch -q -1 other; ! git am 0*":             "am",
		"echo mine >sub/b; ! git merge --autostash other":       "merge",
		"! git cherry-pick other":                               "cherry-pick",
		"! git cherry-pick other main; git commit -qam settled": "cherry-pick",
		"! git revert other":                                    "revert",
		"git bisect start":                                      "bisect",
		"! git rebase other; git rebase --quit":                 "",
	} {
		t.Run(want, func(t *testing.T) {
			s := newSite(t)
			s.sh(s.dir, diverge+script)
			if got := s.unsaved().Operation; got != want {
				t.Errorf("after %s: got %q", script, got)
			}
		})
	}
}

func TestWorkInANestedRepositoryIsUnsavedWhereverGitHoldsIt(t *testing.T) {
	const (
		module = `git submodule -q add "$HOME/checkout" lib/m; git commit -qm module; `
		work   = "git -C lib/m commit -qm work --allow-empty; "
		clone  = `git clone -q "$HOME/checkout" c; cd c; `
	)
	for name, c := range map[string]struct{ script, want string }{
		"deinitialised":        {module + work + "git submodule -q deinit -f lib/m", "modules/lib/m"},
		"removed":              {module + work + "git rm -qf lib/m", "modules/lib/m"},
		"its worktree is gone": {module + work + `rm -rf "$PWD"`, "modules/lib/m"},
		"updated past":         {module + "git -C lib/m checkout -q --detach; " + work + "git submodule -q update", "1/lib/m"},
		"stashed":              {clone + "echo work >a; git stash -q", "1/c"},
		"overlooked":           {clone + "git update-index --assume-unchanged a; echo work >a", "1/c"},
		"bisecting":            {clone + "git bisect start", "1/c"},
		"with a worktree":      {clone + `git worktree add -q "$HOME/outside"`, "1/c"},
		"with a submodule":     {clone + `git submodule -q add "$HOME/checkout" lib/m; ` + work + "git rm -qf lib/m .gitmodules", "1/c"},
		"deinitialised, clean": {module + "git submodule -q deinit lib/m", ""},
		"cloned at a tag":      {`git tag v1 "$(git commit-tree -m v1 HEAD^{tree})"; git clone -q --depth 1 -b v1 "file://$HOME/checkout" c`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.sh(s.dir, c.script)
			got := strings.Join(s.unsaved().Unique, ", ")
			if !strings.HasSuffix(got, c.want) || c.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAnOwnRefToWhatIsNoCommitIsUnsaved(t *testing.T) {
	s := newSite(t)
	s.sh(s.dir, `git update-ref refs/worktree/note "$(echo work | git hash-object -w --stdin)"; git update-ref refs/worktree/commit HEAD`)
	if got := strings.Join(s.unsaved().Refs, " "); got != "refs/worktree/note" {
		t.Errorf("got %q", got)
	}
}
