package proc

import (
	"os/exec"
	"testing"

	"agentdeck/core/testwait"
)

func TestAQuitIsToldFromAFailure(t *testing.T) {
	for ending, want := range map[string]Exit{
		"exit 0": Quit, "exit 130": Quit, "exit 129": Quit, "kill -HUP $$": Quit,
		"exit 1": Failed, "exit 2": Failed, "exit 137": Failed, "kill -KILL $$": Failed, "kill -TERM $$": Failed,
	} {
		cmd := exec.Command("env", "--default-signal", "sh", "-c", "read line; "+ending)
		in := must(cmd.StdinPipe())
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		key := must(Stat(cmd.Process.Pid)).Key()
		in.Close()
		testwait.Until(t, "it to end", func() bool { return gone(key) })
		if got := must(WaitForExit(t.Context(), key)); got != want {
			t.Errorf("%q gave %d, want %d", ending, got, want)
		}
		_ = cmd.Wait() // most of them fail
	}
}
