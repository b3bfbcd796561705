//go:build unix

package run

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"

	ptys "github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"agentdeck/app/self"
)

// child is the program, on its pty and behind its session leader.
type child struct {
	master   *os.File
	masterFD int
	ttyName  string
	leader   *exec.Cmd
	// control carries one-byte messages to and from the leader.
	control *os.File
	// signals has those that are passed on, and resizes.
	signals chan os.Signal

	// output is held from each read of the program's output until the terminal has taken it.
	output sync.Mutex
	buffer []byte

	// sizing is held while the size of the program's terminal is set.
	sizing sync.Mutex

	keyboard *keyboard
}

// runPlainly becomes the program.
func runPlainly(path string, args []string) int {
	err := syscall.Exec(path, args, os.Environ())
	if errors.Is(err, syscall.ENOEXEC) {
		err = syscall.Exec(shell, shellArgs(path, args), os.Environ())
	}
	return cannotRun(args[0], err)
}

// shell runs a script that has no #! line, as it would if that were typed.
const shell = "/bin/sh"

func shellArgs(path string, args []string) []string {
	return append([]string{shell, path}, args[1:]...)
}

// start starts the program on a pty that has the mode and size of the terminal.
func start(path string, args []string) (*child, error) {
	if !inForeground() {
		return nil, errors.New("the terminal belongs to another job")
	}
	master, tty, err := ptys.Open()
	if err != nil {
		return nil, err
	}
	defer tty.Close()
	c := &child{master: master, masterFD: int(master.Fd()), ttyName: tty.Name(), buffer: make([]byte, 32<<10)}
	c.keyboard, err = newKeyboard(tty.Name())
	if err != nil {
		master.Close()
		return nil, err
	}
	c.signals = catchSignals(syscall.SIGWINCH, syscall.SIGCONT)
	if err := c.startLeader(tty, path, args); err != nil {
		master.Close()
		c.keyboard.close()
		return nil, err
	}
	return c, nil
}

func (c *child) startLeader(tty *os.File, path string, args []string) error {
	mode, err := term.GetState(unix.Stdin)
	if err != nil {
		return err
	}
	if err := term.Restore(int(tty.Fd()), mode); err != nil {
		return err
	}
	if err := ptys.InheritSize(os.Stdin, tty); err != nil {
		return err
	}
	// The leader's end keeps its own number, so that any descriptors that the person gave the program keep theirs.
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(ends[1])
	unix.CloseOnExec(ends[0])
	c.control = os.NewFile(uintptr(ends[0]), "control")

	c.leader, err = self.Command(append([]string{"run", leaderFlag, strconv.Itoa(ends[1]), path}, args...)...)
	if err != nil {
		return err
	}
	c.leader.Args[0] = os.Args[0] // by which discovery knows it for part of the relay
	c.leader.Stdin = tty
	c.leader.Stdout = tty
	c.leader.Stderr = tty
	if !term.IsTerminal(unix.Stderr) {
		c.leader.Stderr = os.Stderr
	}
	c.leader.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	return c.leader.Start()
}

func (c *child) tty() string { return c.ttyName }

// Write implements [pty].
func (c *child) Write(data []byte) (int, error) { return c.master.Write(data) }

func (c *child) size() (width, height int) {
	width, height, _ = term.GetSize(c.masterFD) // the emulator has a size for a terminal that gives none
	return width, height
}

func (c *child) hasOutput() bool {
	if !c.output.TryLock() {
		return true
	}
	defer c.output.Unlock()
	return readable(c.masterFD, &unix.Timeval{})
}

func (c *child) hasInput() bool { return inForeground() && readable(unix.Stdin, &unix.Timeval{}) }

func (c *child) foreground() int {
	group, _ := foregroundGroup(c.masterFD) // there is none once the leader has ended
	return group
}

// readable waits until a read would not block, for at most the timeout, or for ever if that is nil. On macOS only select works on a pty.
func readable(fd int, timeout *unix.Timeval) bool {
	for {
		var set unix.FdSet
		set.Set(fd)
		n, err := unix.Select(fd+1, &set, nil, nil, timeout)
		if !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}

// copyOutput shows the program's output until its terminal closes.
func (c *child) copyOutput(r *relay) {
	for readable(c.masterFD, nil) {
		if err := c.flushOutput(r); err != nil {
			return
		}
	}
}

// flushReads bounds a flush, since a process that the program leaves behind may write for ever. A pty holds less.
const flushReads = 64

// flushOutput shows what the program has written so far.
func (c *child) flushOutput(r *relay) error {
	c.output.Lock()
	defer c.output.Unlock()
	for range flushReads {
		if !readable(c.masterFD, &unix.Timeval{}) {
			return nil
		}
		n, err := c.master.Read(c.buffer)
		if err != nil {
			return err
		}
		c.keyboard.follow() // before the terminal can answer a query
		r.sawOutput(c.buffer[:n])
		_, _ = os.Stdout.Write(c.buffer[:n]) // with its terminal gone, the program must still be able to write as it ends
	}
	return nil
}
