package run

import (
	"strconv"
	"testing"
)

func TestBothProcessesTakeTheProgramsName(t *testing.T) {
	term := relayed(t, `read relay; echo "names: $(cat /proc/$relay/comm /proc/$PPID/comm | tr '\n' ,)"`)
	term.startCoordinator()
	term.press(strconv.Itoa(term.cmd.Process.Pid) + "\r")
	term.await("names: sh,sh,")
}
