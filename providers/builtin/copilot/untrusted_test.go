//go:build unix

package copilot

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"agentdeck/providers/provider"
)

func TestAnAgentsTaskStartsOnlyWhereNothingIsTrusted(t *testing.T) {
	home := t.TempDir()
	job := provider.Job{Untrusted: true, Dir: "/shop", Files: filepath.Join(home, "files"), Env: map[string]string{"COPILOT_HOME": home}}
	how, err := cli{}.Invoke(job)
	if err != nil || how.Dir == "" || !slices.Contains(how.Args, "--add-dir=/shop") || slices.Contains(how.Args, "--allow-all-paths") {
		t.Errorf("got %+v: %v", how, err)
	}

	job.Tools = []string{"view", "task"}
	if _, err := (cli{}).Invoke(job); err == nil {
		t.Error("it may start the subagents of its folder")
	}

	job.Tools = nil
	if err := os.WriteFile(filepath.Join(home, "config.json"), []byte("// managed\n"+`{"trustedFolders":["/"]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if how, err := (cli{}).Invoke(job); err == nil {
		t.Errorf("with every folder trusted, it starts in %s", how.Dir)
	}
}
