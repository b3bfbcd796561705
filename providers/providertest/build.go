package providertest

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Build builds AgentDeck without cgo, and so without its window, and returns the program's path. agentdeck-hook is beside it.
func Build(t testing.TB) string {
	t.Helper()
	repo, err := Repository()
	if err != nil {
		t.Fatal(err)
	}
	// Go reuses a test's result unless a folder that the test itself has read has changed.
	err = filepath.WalkDir(repo, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	build := exec.Command("go", "build", "-buildvcs=false", "-o", dir, ".", "./app/agentdeck-hook")
	build.Dir = repo
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return filepath.Join(dir, "agentdeck")
}
