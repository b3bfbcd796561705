//go:build unix

package startup

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestAToolFromNixIsFoundUnlessSomebodyChoseThePath(t *testing.T) {
	home := t.TempDir()
	tool := filepath.Join(home, ".nix-profile/bin/agentdeck-test-tool")
	if err := os.MkdirAll(filepath.Dir(tool), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(tool, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	for path, want := range map[string]string{
		"/usr/bin:/bin:/usr/sbin:/sbin":    tool, // launchd's
		home + "/.cargo/bin:/usr/bin:/bin": tool, // ssh's, after a line in .zshenv
		"":                                 "",
		home:                               "",
		"/opt/mine:/usr/bin":               "",
	} {
		t.Setenv("PATH", path)
		Prepare()
		if got, _ := exec.LookPath(filepath.Base(tool)); got != want {
			t.Errorf("from PATH=%s, found %q and not %q", path, got, want)
		}
	}
}

func TestAddedFoldersComeLastAndNeverDependOnTheWorkingOne(t *testing.T) {
	dir := t.TempDir()
	if got := extendPath("/usr/bin:/bin", "", []string{".", "/bin", dir + "/absent", dir}); got != "/usr/bin:/bin:"+dir {
		t.Errorf("got %s", got)
	}
}
