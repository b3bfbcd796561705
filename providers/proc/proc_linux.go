package proc

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// tick is the unit of /proc's times, which is fixed for user space.
const tick = 10 * time.Millisecond

func path(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// read is [os.ReadFile] in half the system calls, which are nearly all that it costs.
func read(pid int, name string) ([]byte, error) {
	fd, err := unix.Open(path(pid, name), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path(pid, name), Err: err}
	}
	defer unix.Close(fd)
	data := make([]byte, 0, 512)
	for {
		data = slices.Grow(data, 1)
		n, err := unix.Read(fd, data[len(data):cap(data)])
		if n <= 0 {
			return data, os.NewSyscallError("read", err)
		}
		data = data[:len(data)+n]
	}
}

// names lists a folder in the kernel's order. One that cannot be read is empty.
func names(pid int, name string) []string {
	dir, err := os.Open(path(pid, name))
	if err != nil {
		return nil
	}
	defer dir.Close()
	all, _ := dir.Readdirnames(0) // the process may end meanwhile
	return all
}

// Stat reads a process. A zombie is gone.
func Stat(pid int) (Process, error) {
	data, err := read(pid, "stat")
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, unix.ESRCH) {
		return Process{}, ErrGone
	}
	if err != nil {
		return Process{}, err
	}
	return parseStat(pid, data)
}

// firstStatField is the number that proc(5) gives the first of [statFields], which is the state.
const firstStatField = 3

// statFields returns those after the name, which may hold spaces and brackets.
func statFields(data []byte) []string {
	return strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
}

func isZombie(state string) bool { return state == "Z" || state == "X" }

func parseStat(pid int, data []byte) (Process, error) {
	fields := statFields(data)
	if len(fields) < 20 {
		return Process{}, fmt.Errorf("%s has too few fields", path(pid, "stat"))
	}
	field := func(n int) int64 { // numbered as in proc(5)
		v, _ := strconv.ParseInt(fields[n-firstStatField], 10, 64)
		return v
	}
	state := fields[0]
	if isZombie(state) {
		return Process{}, ErrGone
	}
	var uptime unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime); err != nil {
		return Process{}, err
	}
	return Process{
		PID:        pid,
		Parent:     int(field(4)),
		Group:      int(field(5)),
		Session:    int(field(6)),
		Start:      field(22),
		Started:    time.Now().Add(time.Duration(field(22))*tick - time.Duration(uptime.Nano())),
		TTY:        ttyName(int(field(6)), uint64(field(7))),
		Foreground: field(5) == field(8),
		Stopped:    state == "T",
	}, nil
}

// ttyName names the terminal of the session that leader leads.
func ttyName(leader int, device uint64) string {
	const consoleMajor, ptyMajor = 4, 136
	minor := strconv.Itoa(int(unix.Minor(device)))
	switch unix.Major(device) {
	case ptyMajor:
		return cmp.Or(containerTTY(leader, device), "/dev/pts/"+minor)
	case consoleMajor:
		return "/dev/tty" + minor
	}
	return ""
}

func readList(pid int, name string) []string {
	data, _ := read(pid, name) // unreadable is empty
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 })
}

func environ(pid int) []string { return readList(pid, "environ") }

// Args returns the command line. It may hold a prompt, so it must not be shown.
func Args(pid int) []string { return readList(pid, "cmdline") }

// Dir returns the working folder, or "" if it cannot be read.
func Dir(pid int) string {
	dir, _ := os.Readlink(path(pid, "cwd"))
	former, marked := strings.CutSuffix(dir, " (deleted)")
	if !marked {
		return dir
	}
	if _, err := os.Stat(dir); err == nil { // those words are part of its name
		return dir
	}
	return former
}

// Children lists the direct children.
func Children(pid int) []int {
	var children []int
	for _, thread := range names(pid, "task") {
		data, _ := read(pid, "task/"+thread+"/children") // a thread may have ended
		for field := range strings.FieldsSeq(string(data)) {
			if child, err := strconv.Atoi(field); err == nil {
				children = append(children, child)
			}
		}
	}
	return children
}

// mayHaveTerminal lists every process.
func mayHaveTerminal() []int { return allPIDs() }

func allPIDs() []int {
	entries, _ := os.ReadDir("/proc") // unreadable is empty
	var pids []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// TellsOpenFiles is set where [OpenFiles] works.
const TellsOpenFiles = true

// OpenFiles lists what the process holds open, by our paths.
func OpenFiles(pid int) []string { return filesOf(pid, names(pid, "fd")) }

// OpenForWriting is [OpenFiles] without those that the process only reads.
func OpenForWriting(pid int) []string {
	onlyRead := func(fd string) bool {
		link, err := os.Lstat(path(pid, "fd/"+fd)) // whose mode is that of the descriptor
		return err != nil || link.Mode()&0o200 == 0
	}
	return filesOf(pid, slices.DeleteFunc(names(pid, "fd"), onlyRead))
}

func filesOf(pid int, descriptors []string) []string {
	var files []string
	for _, fd := range descriptors {
		if file, err := os.Readlink(path(pid, "fd/"+fd)); err == nil {
			files = append(files, file)
		}
	}
	return hostPaths(pid, files)
}

// lastPID returns the pid that was given out last, or 0.
func lastPID() int {
	load, _ := os.ReadFile("/proc/loadavg") // which ends with it
	text := strings.TrimSpace(string(load))
	pid, _ := strconv.Atoi(text[strings.LastIndexByte(text, ' ')+1:])
	return pid
}
