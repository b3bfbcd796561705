package gitbranch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/core/wake"
)

// worktree makes a folder whose .git is a file, and returns it with the function that writes its HEAD.
func worktree(tb testing.TB) (dir string, setHead func(string) error) {
	dir = tb.TempDir()
	if err := os.WriteFile(filepath.Join(dir, ".git"), []byte("gitdir: .\r\n"), 0o600); err != nil {
		tb.Fatal(err)
	}
	return dir, func(head string) error { return os.WriteFile(filepath.Join(dir, "HEAD"), []byte(head), 0o600) }
}

func TestOnlyABranchThatHEADNamesIsShown(t *testing.T) {
	dir, setHead := worktree(t)
	for head, want := range map[string]string{
		"ref: refs/heads/fix/登录\n":                   "fix/登录",
		"ref: refs/heads/.invalid\n":                 "",
		"5e0f6a1c7d524c1b9a370b8f4e2d6c915e0f6a1c\n": "",
	} {
		if err := setHead(head); err != nil {
			t.Fatal(err)
		}
		if got := branchOf(filepath.Join(dir, "below")); got != want {
			t.Errorf("%q names the branch %q, want %q", head, got, want)
		}
	}
}

func TestAnUnknownFolderHasNoBranch(t *testing.T) {
	dir, setHead := worktree(t)
	if err := setHead("ref: refs/heads/ours\n"); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	if got := branchOf(""); got != "" {
		t.Errorf("got the branch %q, which is of AgentDeck's own folder", got)
	}
}

func FuzzHEAD(f *testing.F) {
	f.Add("ref: refs/heads/main\r\n")
	f.Add("ref: refs/heads/main\nsomething else\n")
	dir, setHead := worktree(f)
	f.Fuzz(func(t *testing.T, head string) {
		if err := setHead(head); err != nil {
			t.Fatal(err)
		}
		if got := branchOf(dir); strings.Contains(got, "\n") || !strings.Contains(head, got) {
			t.Errorf("got the branch %q", got)
		}
	})
}

func TestAFolderThatHangsHoldsNobodyUp(t *testing.T) {
	var r Reader
	answers := make(chan string)
	told := wake.NewSignal()
	read := func() string {
		return r.read("/far", func(string) string { return <-answers }, told.Notify)
	}
	for range 3 {
		if got := read(); got != "" {
			t.Fatalf("got %q from a folder that has not answered", got)
		}
	}
	answers <- "main"
	<-told
	if got := read(); got != "main" {
		t.Errorf("got %q, want the last branch known", got)
	}
	answers <- "main"
}
