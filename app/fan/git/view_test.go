package git

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAViewHasTheEditsInSubmodules(t *testing.T) {
	s := newSite(t)
	s.sh(s.top, `for name in inner lib; do git init -q $name; echo one >$name/a; git -C $name add a; git -C $name commit -qm first; done
		cd lib; git submodule -q add ../inner; git commit -qm inner`)
	base := s.sh(s.dir, "git submodule -q add ../lib; git submodule -q update --init --recursive; git commit -qm lib; git rev-parse HEAD")
	look := func() (tree, patch string) {
		repo, discard, err := s.repo.WithTempObjects()
		s.must(err)
		defer discard()
		w, err := repo.Worktree(t.Context(), s.dir)
		s.must(err)
		tree, err = w.View(t.Context())
		s.must(err)
		patch, err = repo.Diff(t.Context(), base, tree, "--patch")
		s.must(err)
		return tree, patch
	}
	if tree, patch := look(); tree != s.worktree().Committed(t.Context()) || patch != "" {
		t.Errorf("with no edit, the view differs:\n%s", patch)
	}
	s.sh(s.dir, "echo two >lib/a; echo new >lib/inner/b")
	before := s.files()
	first, patch := look()
	if !strings.Contains(patch, "+++ b/lib/a\n@@ -1 +1 @@\n-one\n+two") || !strings.Contains(patch, "+++ b/lib/inner/b") {
		t.Errorf("the patch is:\n%s", patch)
	}
	if diff := cmp.Diff(before, s.files()); diff != "" {
		t.Error(diff)
	}
	again, _ := look()
	s.sh(s.dir, "echo newer >lib/inner/b")
	if later, _ := look(); again != first || later == first {
		t.Errorf("the same files give %s and %s, and others %s", first, again, later)
	}

	s.must(s.repo.Remove(t.Context(), s.dir)) // a plain git worktree remove refuses one with submodules
	if len(Linked(s.repo.Dir)) > 0 || exists(s.dir) {
		t.Error("the worktree is still there")
	}
}

// Only git 2.54 and later would run these hooks, so the settings are checked too.
func TestNoHookThatTheConfigDefinesRuns(t *testing.T) {
	s := newSite(t)
	s.sh(s.checkout, `git commit -qam mine; git config 'hook.a=b.c.command' "touch '`+s.top+`/ran'; :"
		for event in `+strings.Join(hookEvents, " ")+`; do git config --add 'hook.a=b.c.event' $event; done`)
	repo, err := Find(t.Context(), s.checkout)
	s.must(err)
	s.repo = repo
	s.dir += "b"
	s.must(repo.Add(t.Context(), s.dir, "second", s.base))
	s.sh(s.dir, "echo new >c")
	_, err = s.worktree().Commit(t.Context(), "second", "saved")
	s.must(err)
	merge, err := repo.PlanMerge(t.Context(), "main", repo.Tip(t.Context(), "second"), "merged")
	s.must(err)
	s.must(merge.Apply(t.Context()))
	enabled, err := s.worktree().run(t.Context(), "config", "hook.a=b.c.enabled")
	if ran := exists(s.top + "/ran"); ran || enabled != "false" || !exists(s.checkout+"/c") {
		t.Errorf("the hook ran: %v; it is enabled: %q, %v", ran, enabled, err)
	}
}
