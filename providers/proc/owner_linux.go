package proc

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Listener returns the process that listens on a TCP port of IPv4 loopback, or [ErrGone] if none does.
func Listener(port int) (Process, error) { return listenerIn(tcpTable, port) }

// ListenerBeside is [Listener] for the loopback that the process pid has, which in a container is not ours.
func ListenerBeside(pid, port int) (Process, error) { return listenerIn(path(pid, "net/tcp"), port) }

func listenerIn(tableFile string, port int) (Process, error) {
	table, err := os.ReadFile(tableFile)
	found := sockets(string(table), listeningOn, port)
	if len(found) > 0 { // even in a table that was only partly read
		return holder(found[0])
	}
	if err != nil {
		return Process{}, err
	}
	return Process{}, ErrGone
}

// Dialers lists the processes that are connected to a TCP port of IPv4 loopback.
func Dialers(port int) (dialers []Process) {
	table, _ := os.ReadFile(tcpTable) // unreadable is empty
	for _, socket := range sockets(string(table), connectedTo, port) {
		if p, err := holder(socket); err == nil {
			dialers = append(dialers, p)
		}
	}
	return dialers
}

const tcpTable = "/proc/net/tcp"

// relation is how a socket stands to a port: its state in the table, and the column that has the port.
type relation struct {
	state  string
	column int
}

var (
	listeningOn = relation{state: "0A", column: 1}
	connectedTo = relation{state: "01", column: 2}
)

// sockets names those in the table that stand so to a port of loopback, or of all addresses.
func sockets(table string, r relation, port int) (found []string) {
	const stateColumn, inodeColumn = 3, 9
	loopback := fmt.Sprintf("%08X:%04X", binary.NativeEndian.Uint32([]byte{127, 0, 0, 1}), port)
	all := fmt.Sprintf("00000000:%04X", port)
	for line := range strings.Lines(table) {
		columns := strings.Fields(line)
		if len(columns) <= inodeColumn || columns[stateColumn] != r.state {
			continue
		}
		if address := columns[r.column]; address == loopback || address == all {
			found = append(found, "socket:["+columns[inodeColumn]+"]")
		}
	}
	return found
}

// holder returns the process that opened file, and not a child that has inherited it.
func holder(file string) (Process, error) {
	pids := listPIDs(allPIDs)
	slices.Sort(pids)
	for _, pid := range slices.Backward(pids) { // it is most likely new
		if !slices.Contains(OpenFiles(pid), file) {
			continue
		}
		p, err := Stat(pid)
		if err == nil && !slices.Contains(OpenFiles(p.Parent), file) {
			return p, nil
		}
	}
	return Process{}, errors.New("no readable process holds " + file)
}

// MayHoldLocks lists the processes that hold a whole-file lock.
func MayHoldLocks() []int {
	const kindColumn, pidColumn = 1, 4
	table, _ := os.ReadFile("/proc/locks") // unreadable is empty
	var pids []int
	for line := range strings.Lines(string(table)) {
		columns := strings.Fields(line)
		if len(columns) <= pidColumn || columns[kindColumn] != "FLOCK" {
			continue
		}
		pid, err := strconv.Atoi(columns[pidColumn])
		if err == nil && pid > 0 {
			pids = append(pids, pid)
		}
	}
	if ours, confined := TestPIDs(); confined {
		pids = slices.DeleteFunc(pids, func(pid int) bool { return !slices.Contains(ours, pid) })
	}
	slices.Sort(pids)
	return slices.Compact(pids)
}
