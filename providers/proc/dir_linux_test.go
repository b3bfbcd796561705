package proc

import (
	"os"
	"path/filepath"
	"testing"
)

func TestDirIsTheRealPathWhetherOrNotItWasDeleted(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(root, "notes (deleted)")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	if got := Dir(os.Getpid()); got != dir {
		t.Errorf("got %q, want %q", got, dir)
	}
	if err := os.Remove(dir); err != nil {
		t.Fatal(err)
	}
	if got := Dir(os.Getpid()); got != dir {
		t.Errorf("once it is deleted, got %q, want %q", got, dir)
	}
}
