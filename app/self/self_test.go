//go:build unix

package self

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestTheProgramIsNamedByItsLinkOnPath(t *testing.T) {
	self, err := os.Executable()
	link := filepath.Join(t.TempDir(), "agentdeck")
	if err != nil || os.Symlink(self, link) != nil {
		t.Fatal("cannot link to the test")
	}
	t.Setenv("PATH", filepath.Dir(link))
	if got, err := Path(); got != link {
		t.Errorf("got %s, %v", got, err)
	}
}

// The test runs a copy of itself, which deletes its own file and then runs itself.
func TestAProgramWhoseFileIsGoneCanRunItself(t *testing.T) {
	const step = "AGENTDECK_TEST_STEP"
	if runtime.GOOS != "linux" {
		t.Skip("elsewhere it needs a successor")
	}
	own, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	var next *exec.Cmd
	switch os.Getenv(step) {
	case "":
		t.Setenv(step, "delete")
		data, err := os.ReadFile(own)
		next = exec.Command(filepath.Join(t.TempDir(), "copy"))
		if err != nil || os.WriteFile(next.Path, data, 0o700) != nil {
			t.Fatal("cannot copy the test")
		}
	case "delete":
		t.Setenv(step, "last")
		if err := os.Remove(own); err != nil {
			t.Fatal(err)
		}
		if next, err = Command(); err != nil {
			t.Fatal(err)
		}
	default:
		return
	}
	next.Args = append(next.Args, "-test.run", t.Name())
	if out, err := next.CombinedOutput(); err != nil || !strings.Contains(string(out), "PASS") {
		t.Errorf("%v: %s", err, out)
	}
}
