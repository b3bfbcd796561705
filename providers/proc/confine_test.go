package proc

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"agentdeck/core/testwait"
)

// confinedChild is the value of childVariable with which the child runs [reportReach].
const confinedChild = "confined"

// One child plays a contributor's agent, a younger one the root of the tests, and a third the program under test.
func TestAConfinedProgramLeavesOtherProcessesAlone(t *testing.T) {
	agent, _ := startChild(t)
	agentKey := must(KeyOf(agent.Process.Pid))
	var root int
	testwait.Until(t, "a younger process", func() bool {
		cmd, _ := startChild(t)
		root = cmd.Process.Pid
		return must(KeyOf(root)).Start > agentKey.Start
	})
	program := childCommand(t)
	program.Args = []string{program.Path, strconv.Itoa(agentKey.PID), strconv.Itoa(root)}
	program.Env = []string{childVariable + "=" + confinedChild, TestRootVariable + "=" + strconv.Itoa(root)}
	got := string(must(program.Output()))
	want := "agent: listed false, read false, ended false\nroot: listed true, read true, ended true\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

// reportReach prints what this process can do to the two that its arguments name.
func reportReach() {
	for i, name := range []string{"agent", "root"} {
		key := must(KeyOf(must(strconv.Atoi(os.Args[i+1]))))
		listed := slices.Contains(listPIDs(func() []int { return []int{key.PID} }), key.PID)
		read := len(Env(key.PID, childVariable)) > 0
		ended := End(context.Background(), time.Minute, key) == nil
		fmt.Printf("%s: listed %v, read %v, ended %v\n", name, listed, read, ended)
	}
}
