//go:build unix

package catalog

import (
	"os/exec"
	"strconv"
	"testing"

	"agentdeck/core/session"
	"agentdeck/core/testwait"
	"agentdeck/providers/proc"
)

// startAs starts a process that does nothing, under a program's name.
func startAs(t *testing.T, name string) session.Key {
	cmd := exec.Command("/bin/sh")
	cmd.Args = []string{name}
	if _, err := cmd.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()         // it reports the kill
	})
	key, err := proc.KeyOf(cmd.Process.Pid)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

// Otherwise a test's report would make a session of the agent that runs the tests.
func TestAnAgentThatIsOlderThanTheTestIsNoCLIToIt(t *testing.T) {
	agent := startAs(t, "claude")
	isCLI := func() bool { return Builtin().Lineage(agent.PID)[0].IsCLI() }
	testwait.Until(t, "it to pass for a CLI", isCLI)
	var root session.Key
	testwait.Until(t, "a younger process", func() bool {
		root = startAs(t, "test")
		return root.Start > agent.Start
	})
	t.Setenv(proc.TestRootVariable, strconv.Itoa(root.PID))
	if isCLI() {
		t.Error("it is still taken for a CLI")
	}
}
