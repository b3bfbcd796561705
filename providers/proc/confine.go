package proc

import (
	"errors"
	"os"
	"slices"
	"strconv"

	"agentdeck/core/session"
)

// TestRootVariable keeps a program under test away from a contributor's own agents, where no process
// namespace does. It holds the pid of the test; any other value stands for the program itself.
// The program then lists only that process, itself, and what is below them. It signals no process
// that is older than the test, and reads the variables of such a one only if it is an ancestor.
const TestRootVariable = "AGENTDECK_TEST_ROOT"

var errOutsideTest = errors.New("the process is older than the test that " + TestRootVariable + " names")

// testRoot returns the process that [TestRootVariable] names, and whether that is set.
func testRoot() (root session.Key, confined bool) {
	value := os.Getenv(TestRootVariable)
	if value == "" {
		return root, false
	}
	pid, _ := strconv.Atoi(value) // 0 if it is no number
	root, err := KeyOf(pid)
	if pid <= 0 || err != nil {
		root, _ = KeyOf(os.Getpid()) // a process can read itself
	}
	return root, true
}

// TestPIDs returns the only processes that may be listed, if the program is confined by [TestRootVariable].
func TestPIDs() (pids []int, confined bool) {
	root, confined := testRoot()
	if !confined {
		return nil, false
	}
	self, _ := KeyOf(os.Getpid()) // a process can read itself
	// Linux may skip a child if another ends during the listing, and parallel tests end theirs all the time.
	for _, key := range slices.Concat(Trees(root, self), Trees(root, self)) {
		pids = append(pids, key.PID)
	}
	slices.Sort(pids)
	return slices.Compact(pids), true
}

// listPIDs calls all, which goes through the machine's processes, unless the program is confined.
func listPIDs(all func() []int) []int {
	if pids, confined := TestPIDs(); confined {
		return pids
	}
	return all()
}

// PredatesTest reports whether the program is confined, and the test cannot have started the process.
func PredatesTest(pid int) bool {
	root, confined := testRoot()
	if !confined {
		return false
	}
	p, err := Stat(pid)
	return err == nil && p.Start < root.Start
}

// isAboveTest reports whether the process is an ancestor of the test that the program is confined to.
func isAboveTest(pid int) bool {
	root, _ := testRoot()
	return Descends(root, pid)
}
