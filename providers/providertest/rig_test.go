package providertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentdeck/core/testwait"
	"agentdeck/providers/proc"
)

func TestPuppetIsSeenAsItsCLI(t *testing.T) {
	r := New(t)
	p := r.Puppet(Options{Dir: filepath.Join(r.Home, "it's 项目")}, "some-cli", "--flag")
	if args := proc.Args(p.PID); len(args) != 2 || filepath.Base(args[0]) != "some-cli" || args[1] != "--flag" {
		t.Errorf("command line %q", args)
	}
	p.Show("a title", "one\ntwo")
	p.WaitFor(`^one\ntwo\n`)
	if got := r.Tmux("display", "-p", "-t", p.Pane, "#{pane_title}"); got != "a title" {
		t.Errorf("title %q", got)
	}
	p.Keys("hi", "Escape")
	r.Wait("the keys", func() bool { return p.Typed() == "hi\x1b" })
}

func TestRigLeavesNothingBehind(t *testing.T) {
	t.Setenv("SECRET", "of the machine")
	var root string
	var pids []int
	t.Run("rig", func(t *testing.T) {
		r := New(t)
		root, pids = r.Root, []int{r.StandIn(Options{}).PID, r.StandIn(Options{Open: r.Bare}).PID}
		if env := r.Tmux("show-environment", "-g"); strings.Contains(env, "SECRET") || !strings.Contains(env, "HOME="+r.Home) {
			t.Errorf("panes get this environment:\n%s", env)
		}
	})
	if _, err := os.Stat(root); err == nil {
		t.Errorf("%s is still there", root)
	}
	alive := func(pid int) bool { _, err := proc.Stat(pid); return err == nil }
	if !testwait.Eventually(func() bool { return !slices.ContainsFunc(pids, alive) }) {
		t.Errorf("one of %v is still running", pids)
	}
}

func TestATestThatDiesLeavesNoServer(t *testing.T) {
	const doomed = "AGENTDECK_RIG_DOOMED"
	if os.Getenv(doomed) != "" {
		r := New(t)
		fmt.Println(r.Root, r.Tmux("display", "-p", "#{pid}"), r.Tmux("-S", r.Socket+"2", "new-session", "-dP", "-F", "#{pid}"))
		os.Exit(1)
	}
	self, _ := os.Executable()
	test := exec.Command(self, "-test.run", "^"+t.Name()+"$")
	test.Env = append(os.Environ(), doomed+"=1")
	out, _ := test.Output()
	var root string
	var first, second int
	if _, err := fmt.Sscan(string(out), &root, &first, &second); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	defer os.RemoveAll(root)
	alive := func(pid int) bool { _, err := proc.Stat(pid); return err == nil }
	if !testwait.Eventually(func() bool { return !alive(first) && !alive(second) }) {
		t.Errorf("tmux %d or %d is still running", first, second)
	}
}
