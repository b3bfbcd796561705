package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestMain gives git no identity, a signer and hooks that fail, and variables that lead elsewhere.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	path := os.Getenv("PATH")
	os.Clearenv()
	config := "[user]\nuseConfigOnly = true\n[commit]\ngpgSign = true\n[gpg]\nprogram = false\n[core]\nhooksPath = " + home + "\n"
	files := map[string]string{".gitconfig": config}
	for _, hook := range []string{"post-checkout", "pre-commit", "reference-transaction", "post-index-change"} {
		files[hook] = "#!/bin/sh\ntouch ~/hooked; exit 1\n"
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o700); err != nil {
			panic(err)
		}
	}
	for name, value := range map[string]string{"PATH": path, "HOME": home, "GIT_CONFIG_NOSYSTEM": "1", "GIT_DIR": home, "GIT_INDEX_FILE": home} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

// site is a checkout with work under way, and one linked worktree on the branch try.
type site struct {
	*testing.T
	top, checkout, dir, base string
	repo                     Repo
}

func newSite(t *testing.T) *site {
	t.Parallel()
	top, err := filepath.EvalSymlinks(t.TempDir())
	s := &site{T: t, top: filepath.Join(top, "商店 a:b")}
	s.checkout, s.dir = filepath.Join(s.top, "checkout"), filepath.Join(s.top, "1")
	s.must(err)
	s.must(os.MkdirAll(s.checkout+"/sub", 0o700))
	s.sh(s.checkout, `git init -q -b main; echo one >a; echo one >sub/b; echo '*.log' >.gitignore; git add .; git commit -qm first
		echo staged >a; git add a; echo more >>a; touch -t 200001010000 sub/b`)
	s.repo, err = Find(t.Context(), s.checkout+"/sub")
	s.must(err)
	s.base, err = s.repo.Head(t.Context())
	s.must(err)
	s.must(s.repo.Add(t.Context(), s.dir, "try", s.base))
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// sh runs a script as someone whose git is in order, and leaves no maintenance running behind it.
func (s *site) sh(dir, script string) string {
	s.Helper()
	cmd := exec.Command("sh", "-ec", `git() { command git -c user.name=A -c user.email=a@b -c protocol.file.allow=always -c maintenance.auto=false "$@"; }`+"\n"+script)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.top, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v: %s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s *site) worktree() Worktree {
	s.Helper()
	w, err := s.repo.Worktree(s.Context(), s.dir)
	s.must(err)
	return w
}

func (s *site) files() map[string]string {
	files := map[string]string{}
	s.must(filepath.WalkDir(s.top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			files[path] = string(data)
		}
		return err
	}))
	return files
}

func TestLookingChangesNoByte(t *testing.T) {
	s := newSite(t)
	s.sh(s.dir, `echo two >>a; git commit -qam two; git mv sub/b sub/c; printf 'x\ny\n' >'新 file'; printf '\0' >bin; echo no >x.log
		touch -t 200001010000 .gitignore; git init -q nested; echo no >nested/a`)
	before := s.files()
	scratch, discard, err := s.repo.WithTempObjects()
	s.must(err)
	defer discard()
	s.repo = scratch
	tree, err := s.worktree().Snapshot(t.Context())
	s.must(err)
	changes, err := scratch.Changes(t.Context(), s.base, tree)
	s.must(err)
	patch, err := scratch.Diff(t.Context(), s.base, tree, "--patch")
	s.must(err)
	_, err = s.worktree().Unsaved(t.Context())
	s.must(err)
	if *changes != (Changes{Files: 4, Added: 3}) || !strings.Contains(patch, "b/新 file") || !s.repo.Dirty(t.Context()) {
		t.Errorf("got %+v and\n%s", changes, patch)
	}
	if diff := cmp.Diff(before, s.files()); diff != "" {
		t.Error(diff)
	}
}

func TestSaveLosesNothing(t *testing.T) {
	const log = "git log --format=%s try | sort | xargs; "
	for name, c := range map[string]struct{ work, ask, want string }{
		"nothing":      {"", log, "first"},
		"uncommitted":  {"echo two >a; echo new >c; rm sub/b", "git show try:a try:c; git ls-tree -r --name-only try | xargs", "two\nnew\n.gitignore a c"},
		"committed":    {"echo two >a; git commit -qam two", log, "first two"},
		"staged":       {"echo two >a; git add a; echo three >a", "git show try~:a try:a", "two\nthree"},
		"overlooked":   {"git update-index --assume-unchanged a; git update-index --skip-worktree sub/b; echo two | tee a >sub/b", "git show try:a try:sub/b", "two\ntwo"},
		"sparse":       {"git sparse-checkout set --cone other; mkdir out; echo new >out/c", "git show try:sub/b try:out/c", "one\nnew"},
		"switched":     {"git commit -qm own --allow-empty; git checkout -qb other HEAD~; echo two >a; git commit -qam two", log + "git show try:a", "first own saved two\ntwo"},
		"detached":     {"git checkout -q --detach; echo two >a; git commit -qam two", log, "first two"},
		"orphaned":     {"git checkout -q --orphan fresh; git branch -qD try; echo two >a", "git show try:a", "two"},
		"conflicted":   {"echo x >a; git commit -qam x; git checkout -qb y HEAD~; echo y >a; git commit -qam y; git merge try || true", "git show try:a | grep -c '^[xy]$'", "2"},
		"taken":        {"git checkout -q --detach; echo two >a; git -C ../checkout checkout -q try", "git show try:a try-saved:a", "one\ntwo"},
		"a stuck lock": {"echo two >a; touch \"$(git rev-parse --git-dir)/index.lock\"; chmod 500 sub", "git show try:a", "two"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.sh(s.dir, c.work)
			const mine = "cat a sub/b; cksum .git/index .git/HEAD; git rev-parse HEAD; ls -A"
			before := s.sh(s.checkout, mine+"; cksum .git/worktrees/1/index")
			_, err := s.worktree().Save(t.Context(), "try", "saved")
			s.must(err)
			if after := s.sh(s.checkout, mine+"; cksum .git/worktrees/1/index"); after != before {
				t.Errorf("the checkout or an index went from\n%s\nto\n%s", before, after)
			}
			s.must(s.repo.Remove(t.Context(), s.dir))
			if exists(os.Getenv("HOME") + "/hooked") {
				t.Error("a hook ran")
			}
			if got := s.sh(s.checkout, "test ! -e ../1; "+c.ask); got != c.want {
				t.Errorf("%s: got %q, want %q", c.ask, got, c.want)
			}
		})
	}
}

func TestUnsavedTellsWorkFromWhatCanBeFetchedAgain(t *testing.T) {
	s := newSite(t)
	s.sh(s.dir, `for name in clean edited ahead hollow empty; do git submodule -q add "$HOME/checkout" mod/$name; done
		git commit -qm modules; git submodule -q deinit mod/hollow mod/empty
		echo work >mod/hollow/a; echo work >mod/edited/a; git -C mod/ahead commit -qm work --allow-empty
		git init -q deep.log/own; echo work >deep.log/own/a; mkdir cache.log new; touch cache.log/.git new/a new/b.log`)
	got, err := s.worktree().Unsaved(t.Context())
	s.must(err)
	slices.Sort(got.Ignored)
	want := Unsaved{
		Ignored: []string{"cache.log/", "deep.log/", "new/b.log"},
		Clones:  []string{"mod/clean"},
	}
	for _, path := range []string{"deep.log/own", "mod/ahead", "mod/edited", "mod/hollow"} {
		want.Unique = append(want.Unique, filepath.Join(s.dir, path))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestADamagedWorktreeIsNotTakenForTheRepositoryAboveIt(t *testing.T) {
	s := newSite(t)
	s.sh(s.top, "git init -q; rm 1/.git")
	if _, err := s.repo.Worktree(t.Context(), s.dir); err == nil || !strings.Contains(err.Error(), "no longer a worktree") {
		t.Errorf("got %v", err)
	}
}

func TestPruneSparesABranchThatHasWorkOrIsInUse(t *testing.T) {
	s := newSite(t)
	s.sh(s.checkout, `git branch unused; git branch moved "$(git commit-tree -m work -p HEAD HEAD^{tree})"`)
	for _, branch := range []string{"try", "unused", "moved", "missing"} {
		s.must(s.repo.DeleteUnchangedBranch(t.Context(), branch, s.base))
	}
	if got, err := s.repo.Branches(t.Context()); !slices.Equal(got, []string{"main", "moved", "try"}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAddLeavesACheckoutThatTheSharedConfigNames(t *testing.T) {
	s := newSite(t)
	s.sh(s.checkout, `git config core.worktree "$PWD"; git config extensions.worktreeConfig true`)
	s.must(s.repo.Add(t.Context(), filepath.Join(s.top, "2"), "other", s.base))
	if got := s.sh(s.checkout, "cat a ../2/a || true"); got != "staged\nmore\none" {
		t.Errorf("the checkout and the new worktree have %q", got)
	}
}

func TestSaveMovesNoBranchThatItsOwnPointsTo(t *testing.T) {
	s := newSite(t)
	s.sh(s.dir, "git checkout -q --detach; git symbolic-ref refs/heads/try refs/heads/main; echo two >a")
	_, err := s.worktree().Save(t.Context(), "try", "saved")
	s.must(err)
	if got := s.sh(s.checkout, "git show main:a try:a"); got != "one\ntwo" {
		t.Errorf("main and try have %q", got)
	}
}

func TestARemovalThatIsCutShortLeavesNoHalfWorktree(t *testing.T) {
	s := newSite(t)
	cut, cancel := context.WithCancel(t.Context())
	cancel() // as Ctrl-C ends git too
	_ = s.repo.Remove(cut, s.dir)
	if _, err := s.repo.Worktree(t.Context(), s.dir); !errors.Is(err, ErrGone) {
		t.Errorf("a second run would save what is left: %v", err)
	}
	s.must(os.MkdirAll(s.dir+discardedSuffix+"/left", 0o700))
	s.must(s.repo.Remove(t.Context(), s.dir))
	if got := s.sh(s.checkout, "ls ..; git worktree list | sed 1d"); got != "checkout" {
		t.Errorf("left behind: %q", got)
	}
}
