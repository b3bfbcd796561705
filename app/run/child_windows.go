package run

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/charmbracelet/x/conpty"
	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

// sizePoll is how often the console's size is read. A reader of bytes gets no event for a resize.
const sizePoll = 250 * time.Millisecond

const utf8CodePage = 65001

// child is the program, on its ConPTY.
type child struct {
	console       *conpty.ConPty
	process       windows.Handle
	width, height int
	restore       func()
	// showing is set from each read of the program's output until the terminal has taken it.
	showing atomic.Bool
}

// runPlainly runs the program on this process's own console.
func runPlainly(path string, args []string) int {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // the program gets Ctrl-C itself
	cmd := &exec.Cmd{Path: path, Args: args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	err := cmd.Run()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
		return cannotRun(args[0], err)
	}
	return cmd.ProcessState.ExitCode()
}

// leadSession has no part on Windows, where no job is ever suspended.
func leadSession([]string) int { return exitUsage }

// start starts the program on a ConPTY that has the size of the console.
func start(path string, args []string) (*child, error) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil, errors.New("a ConPTY would take the redirected errors too")
	}
	width, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil {
		return nil, err
	}
	restore, err := makeRaw()
	if err != nil {
		return nil, err
	}
	console, err := conpty.New(width, height, 0)
	if err != nil {
		restore()
		return nil, err
	}
	_, process, err := console.Spawn(path, append([]string{path}, args[1:]...), &syscall.ProcAttr{Env: os.Environ()})
	if err != nil {
		_ = console.Close() // the first error says more
		restore()
		return nil, err
	}
	return &child{console: console, process: windows.Handle(process), width: width, height: height, restore: restore}, nil
}

// makeRaw has the console pass UTF-8 and escape sequences both ways.
func makeRaw() (restore func(), err error) {
	in := int(os.Stdin.Fd())
	out := windows.Handle(os.Stdout.Fd())
	var outMode uint32
	if err := windows.GetConsoleMode(out, &outMode); err != nil {
		return nil, err
	}
	codePage, err := windows.GetConsoleOutputCP()
	if err != nil {
		return nil, err
	}
	inMode, err := term.MakeRaw(in)
	if err != nil {
		return nil, err
	}
	restore = func() {
		// Each fails only if the console has closed.
		_ = term.Restore(in, inMode)
		_ = windows.SetConsoleMode(out, outMode)
		_ = windows.SetConsoleOutputCP(codePage)
	}
	if err := windows.SetConsoleMode(out, outMode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING|windows.DISABLE_NEWLINE_AUTO_RETURN); err != nil {
		restore()
		return nil, err
	}
	if err := windows.SetConsoleOutputCP(utf8CodePage); err != nil {
		restore()
		return nil, err
	}
	return restore, nil
}

func (c *child) tty() string { return "" }

// Write implements [pty].
func (c *child) Write(data []byte) (int, error) { return c.console.Write(data) }

func (c *child) size() (width, height int) { return c.width, c.height }

func (c *child) hasOutput() bool { return c.showing.Load() }

// hasInput is false, since the console's input is read as it comes.
func (c *child) hasInput() bool { return false }

func (c *child) foreground() int { return 0 }

// redraw does nothing, since a ConPTY draws its whole screen again after each resize.
func (c *child) redraw() {}

// relay passes bytes until the program ends, and returns its exit code.
func (c *child) relay(r *relay) int {
	defer c.restore()
	shown := make(chan struct{})
	go func() {
		defer close(shown)
		c.copyOutput(r)
	}()
	go copyInput(r)

	for {
		event, _ := windows.WaitForSingleObject(c.process, uint32(sizePoll.Milliseconds())) // a failure is no timeout
		if event != uint32(windows.WAIT_TIMEOUT) {
			break
		}
		c.copySize(r)
	}
	_ = c.console.Close() // that ends the output
	<-shown
	var code uint32
	if err := windows.GetExitCodeProcess(c.process, &code); err != nil {
		return exitCannotRun
	}
	return int(code)
}

func (c *child) copyOutput(r *relay) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := c.console.Read(buffer)
		if err != nil {
			return
		}
		c.showing.Store(true)
		r.sawOutput(buffer[:n])
		// Unlike os.Stdout, this does not decode the bytes.
		_, _ = windows.Write(windows.Handle(os.Stdout.Fd()), buffer[:n])
		c.showing.Store(false)
	}
}

// ctrlZ is the key that os.Stdin takes for the end of a console's input.
const ctrlZ = 0x1A

func copyInput(r *relay) {
	buffer := make([]byte, 4096)
	for {
		n, err := os.Stdin.Read(buffer)
		if errors.Is(err, io.EOF) {
			n = copy(buffer, []byte{ctrlZ})
			err = nil
		}
		if err != nil {
			return
		}
		if err := r.passInput(buffer[:n]); err != nil {
			return
		}
	}
}

func (c *child) copySize(r *relay) {
	width, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || width == c.width && height == c.height {
		return
	}
	c.width, c.height = width, height
	r.sawResize(width, height)
	_ = c.console.Resize(width, height) // it fails only once the program has gone
}
