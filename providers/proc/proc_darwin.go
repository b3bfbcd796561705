package proc

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// Stat reads a process. A zombie is gone.
func Stat(pid int) (Process, error) {
	const stopped, zombie = 4, 5 // as in sys/proc.h
	found, err := unix.SysctlKinfoProcSlice("kern.proc.pid", pid)
	if err != nil {
		return Process{}, fmt.Errorf("read process %d: %w", pid, err)
	}
	if len(found) == 0 || found[0].Proc.P_stat == zombie {
		return Process{}, ErrGone
	}
	p, e := &found[0].Proc, &found[0].Eproc
	started := time.Unix(p.P_starttime.Unix())
	leader, _ := unix.Getsid(pid)
	return Process{
		PID: pid, Parent: int(e.Ppid), Start: started.UnixMicro(), Started: started,
		Group: int(e.Pgid), Session: max(leader, 0),
		TTY: ttyPath(e.Tdev), Foreground: e.Pgid == e.Tpgid, Stopped: p.P_stat == stopped,
	}, nil
}

// ttyPath checks the name that it makes, since the major number of a pty is not fixed.
func ttyPath(device int32) string {
	path := fmt.Sprintf("/dev/ttys%03d", unix.Minor(uint64(device)))
	var info unix.Stat_t
	if unix.Stat(path, &info) != nil || info.Rdev != device {
		return ""
	}
	return path
}

// mayHaveTerminal lists the processes that have one.
func mayHaveTerminal() []int {
	const noDevice = -1
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all") // unreadable is empty
	var pids []int
	for i := range all {
		if all[i].Eproc.Tdev != noDevice {
			pids = append(pids, int(all[i].Proc.P_pid))
		}
	}
	return pids
}

func childrenByParent() map[int][]int {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all") // unreadable is childless
	children := map[int][]int{}
	for i := range all {
		parent := int(all[i].Eproc.Ppid)
		children[parent] = append(children[parent], int(all[i].Proc.P_pid))
	}
	return children
}

func environ(pid int) []string {
	block, _ := unix.SysctlRaw("kern.procargs2", pid) // unreadable is empty
	return variablesIn(block)
}
