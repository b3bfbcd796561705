//go:build e2e && conformance && linux

package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/testwait"
)

// baselineScript captures every pane each 500 ms.
const baselineScript = `while :; do
	sleep 0.5 &
	for pane in $(tmux -S "$0" list-panes -a -F '#{pane_id}'); do tmux -S "$0" capture-pane -p -t "$pane"; done
	wait
done`

// startBaseline starts the loop that AgentDeck is compared with. Its captures go to out.
func (r *rig) startBaseline(out io.Writer) (pid int, stop func()) {
	cmd := r.Command("sh", "-c", baselineScript, r.Socket)
	cmd.Stdout, cmd.SysProcAttr = out, &syscall.SysProcAttr{Setpgid: true}
	r.Must(cmd.Start())
	stop = sync.OnceFunc(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait() // it reports the kill
	})
	r.T.Cleanup(stop)
	return cmd.Process.Pid, stop
}

// share returns the percentage of a core that processes, with the children that they start, use in the next while.
// It asks the kernel's task clock, since /proc counts children's time only in steps of 10 ms.
func (r *rig) share(while time.Duration, pids ...int) float64 {
	clock := unix.PerfEventAttr{
		Type: unix.PERF_TYPE_SOFTWARE, Config: unix.PERF_COUNT_SW_TASK_CLOCK, Size: uint32(unsafe.Sizeof(unix.PerfEventAttr{})),
		Bits: unix.PerfBitInherit | unix.PerfBitExcludeKernel, // which needs no privilege, and this clock ignores
	}
	var counters []int
	for _, pid := range pids {
		for _, thread := range r.entries(pid, "task") {
			tid, err := strconv.Atoi(thread.Name())
			r.Must(err)
			fd, err := unix.PerfEventOpen(&clock, tid, -1, -1, unix.PERF_FLAG_FD_CLOEXEC)
			if err != nil {
				r.T.Fatalf("perf_event_open: %v; CPU figures need root, or kernel.perf_event_paranoid at 2 or less", err)
			}
			counters = append(counters, fd)
		}
	}
	began := time.Now()
	time.Sleep(while)
	var spent time.Duration
	for _, fd := range counters {
		var count time.Duration
		_, err := unix.Read(fd, unsafe.Slice((*byte)(unsafe.Pointer(&count)), unsafe.Sizeof(count)))
		r.Must(err)
		r.Must(unix.Close(fd))
		spent += count
	}
	return 100 * spent.Seconds() / time.Since(began).Seconds()
}

func (r *rig) entries(pid int, dir string) []os.DirEntry {
	entries, err := os.ReadDir(fmt.Sprintf("/proc/%d/%s", pid, dir))
	r.Must(err)
	return entries
}

// mib reads a size, such as VmRSS, from a process's status.
func (r *rig) mib(pid int, field string) (size float64) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	r.Must(err)
	_, rest, _ := strings.Cut(string(status), field+":")
	_, err = fmt.Sscan(rest, &size)
	r.Must(err)
	return size / 1024
}

// onset notes when something was first seen.
type onset chan time.Time

func newOnset() onset { return make(onset, 1) }

func (o onset) note() {
	select {
	case o <- time.Now():
	default:
	}
}

func (o onset) forget() {
	select {
	case <-o:
	default:
	}
}

func (r *rig) awaitOnset(what string, o onset) (at time.Time) {
	r.T.Helper()
	select {
	case at = <-o:
	case <-time.After(testwait.Timeout):
		r.T.Fatal("gave up waiting for ", what)
	}
	return at
}

// writerFunc takes a program's output as it comes.
type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

// follow calls see with each status, as a follower gets it.
func (r *rig) follow(see func(*deck.Status)) {
	cmd := r.Command(r.Program, "status", "--json", "--follow")
	out := r.output(cmd)
	go func() {
		for statuses := json.NewDecoder(out); ; {
			var s protocol.Status
			if statuses.Decode(&s) != nil {
				return
			}
			see(new(s.Domain()))
		}
	}()
}

// output starts cmd in the background, and returns what it prints.
func (r *rig) output(cmd *exec.Cmd) io.Reader {
	out, err := cmd.StdoutPipe()
	r.Must(err)
	r.Background(cmd)
	return out
}

// camera returns a function that captures a pane with no new process, through a control client in a session of its own.
func (r *rig) camera(pane string) (capture func() []byte) {
	cmd := r.Command("/bin/sh", "-c", `exec tmux -S "$0" -u -C new-session cat`, r.Socket)
	in, err := cmd.StdinPipe()
	r.Must(err)
	lines := bufio.NewScanner(r.output(cmd))
	reply := func() (text []byte) {
		for lines.Scan() && !bytes.HasPrefix(lines.Bytes(), []byte("%end ")) {
			text = append(append(text, lines.Bytes()...), '\n')
		}
		return text
	}
	reply()
	return func() []byte {
		_, err := fmt.Fprintf(in, "capture-pane -p -t '%s'\n", pane)
		r.Must(err)
		return reply()
	}
}
