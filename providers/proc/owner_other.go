//go:build !linux

package proc

import (
	"slices"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"
)

// Listener returns the process that listens on a TCP port of IPv4 loopback, or [ErrGone] if none does.
func Listener(port int) (Process, error) {
	sockets, err := net.Connections("tcp4")
	if err != nil {
		return Process{}, err
	}
	for _, s := range sockets {
		if s.Status == "LISTEN" && int(s.Laddr.Port) == port && slices.Contains([]string{"127.0.0.1", "0.0.0.0", "*"}, s.Laddr.IP) {
			return Stat(int(s.Pid))
		}
	}
	return Process{}, ErrGone
}

// Dialers lists the processes that are connected to a TCP port of IPv4 loopback.
func Dialers(port int) (dialers []Process) {
	sockets, _ := net.Connections("tcp4") // unreadable is empty
	for _, s := range sockets {
		if s.Status != "ESTABLISHED" || s.Raddr.IP != "127.0.0.1" || int(s.Raddr.Port) != port {
			continue
		}
		if p, err := Stat(int(s.Pid)); err == nil {
			dialers = append(dialers, p)
		}
	}
	return dialers
}

// ListenerBeside is [Listener], since every process has the same loopback.
func ListenerBeside(_, port int) (Process, error) { return Listener(port) }

// MayHoldLocks lists every process, since the system does not tell which hold a lock.
func MayHoldLocks() []int { return listPIDs(allPIDs) }

func allPIDs() []int {
	all, _ := process.Pids() // unreadable is empty
	pids := make([]int, len(all))
	for i, pid := range all {
		pids[i] = int(pid)
	}
	return pids
}
