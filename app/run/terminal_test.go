//go:build unix

package run

import (
	"bytes"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	ptys "github.com/creack/pty"

	"agentdeck/app/paths"
	"agentdeck/core/testwait"
	"agentdeck/providers/terminal/relay/wire"
)

// patientVariable has a relay leave keys unread for as long as a test may take.
const patientVariable = "PATIENT"

// TestMain lets the test binary be the relay, and its session leader.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "run" {
		if os.Getenv(patientVariable) != "" {
			lineModeHold = time.Hour
		}
		os.Exit(Main(os.Args[2:]))
	}
	os.Exit(m.Run())
}

// terminal is a real pty with one program on it, and all that the program has written.
type terminal struct {
	t      testing.TB
	home   string
	master *os.File
	cmd    *exec.Cmd
	ended  chan struct{}

	mu     sync.Mutex
	output []byte
}

// command returns a command with a home of its own, in which $RELAY is this binary.
func command(t testing.TB, home string, args ...string) *exec.Cmd {
	t.Helper()
	own, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	if args[0] == "run" {
		args = append([]string{own}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = home
	cmd.Env = []string{"HOME=" + home, "PATH=/usr/bin:/bin", "RELAY=" + own, "TERM=dumb", "PS1=ready> ", "GORACE=atexit_sleep_ms=0"}
	return cmd
}

func openTerminal(t testing.TB, args ...string) *terminal {
	t.Helper()
	term := &terminal{t: t, home: t.TempDir(), ended: make(chan struct{})}
	term.cmd = command(t, term.home, args...)
	var err error
	term.master, err = ptys.StartWithSize(term.cmd, &ptys.Winsize{Cols: 60, Rows: 10})
	if err != nil {
		t.Fatal(err)
	}
	go term.record()
	t.Cleanup(func() {
		_ = term.cmd.Process.Kill()
		term.wait()
		term.master.Close()
	})
	return term
}

func (term *terminal) record() {
	defer close(term.ended)
	buffer := make([]byte, 64<<10)
	for {
		n, err := term.master.Read(buffer)
		if err != nil {
			return
		}
		term.mu.Lock()
		term.output = append(term.output, buffer[:n]...)
		term.mu.Unlock()
	}
}

// wait returns how the program ended.
func (term *terminal) wait() *os.ProcessState {
	_ = term.cmd.Wait()
	return term.cmd.ProcessState
}

// rest returns the output that no await has taken, once the terminal has closed.
func (term *terminal) rest() []byte {
	term.t.Helper()
	select {
	case <-term.ended:
	case <-time.After(testwait.Timeout):
		term.t.Fatal("the terminal stayed open")
	}
	return term.output
}

// await takes the output up to the end of the given text.
func (term *terminal) await(text string) {
	term.t.Helper()
	deadline := time.Now().Add(testwait.Timeout)
	for {
		term.mu.Lock()
		before, after, found := bytes.Cut(term.output, []byte(text))
		if found {
			term.output = after
		}
		term.mu.Unlock()
		if found {
			return
		}
		if time.Now().After(deadline) {
			term.t.Fatalf("no %q in the output, which ends %q", text, before[max(0, len(before)-500):])
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// close hangs up. A read that is under way keeps the terminal open, until the echo of a key ends it.
func (term *terminal) close() {
	master, err := syscall.Dup(int(term.master.Fd()))
	if err != nil {
		term.t.Fatal(err)
	}
	term.master.Close()
	_, _ = syscall.Write(master, []byte(" "))
	syscall.Close(master)
}

func (term *terminal) press(keys string) {
	term.t.Helper()
	if _, err := term.master.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

// coordinator is the other end of a relay's connection.
type coordinator struct {
	t        testing.TB
	listener *paths.Listener
	conn     net.Conn
	replies  *json.Decoder
	hello    wire.Hello
}

// startCoordinator listens in the terminal's home, and waits for its relay.
func (term *terminal) startCoordinator() *coordinator {
	t := term.t
	t.Helper()
	listener, err := paths.Of(term.home).Relays().Listen()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(listener.Release)
	timeout := time.AfterFunc(testwait.Timeout, func() { listener.Close() })
	defer timeout.Stop()
	conn, err := listener.Accept()
	if err != nil {
		t.Fatalf("the relay did not connect: %v", err)
	}
	t.Cleanup(func() { conn.Close() })
	c := &coordinator{t: t, listener: listener, conn: conn, replies: json.NewDecoder(conn)}
	if err := c.replies.Decode(&c.hello); err != nil {
		t.Fatal(err)
	}
	return c
}

func (c *coordinator) stop() {
	c.listener.Release()
	c.conn.Close()
}

func (c *coordinator) post(request wire.Request) {
	c.t.Helper()
	if err := json.NewEncoder(c.conn).Encode(request); err != nil {
		c.t.Fatal(err)
	}
}

func (c *coordinator) next() wire.Reply {
	c.t.Helper()
	var reply wire.Reply
	_ = c.conn.SetReadDeadline(time.Now().Add(testwait.Timeout))
	if err := c.replies.Decode(&reply); err != nil {
		c.t.Fatal(err)
	}
	return reply
}

func (c *coordinator) ask(request wire.Request) wire.Reply {
	c.t.Helper()
	c.post(request)
	return c.next()
}

// awaitScreen returns the first screen that has the text.
func (c *coordinator) awaitScreen(text string) *wire.Screen {
	c.t.Helper()
	var screen *wire.Screen
	testwait.Until(c.t, "a screen with "+text, func() bool {
		screen = c.ask(wire.Request{Op: wire.Read}).Screen
		return strings.Contains(screen.Text, text)
	})
	return screen
}

// keysFor returns keys that may be typed into the whole of a screen.
func keysFor(screen *wire.Screen, data string) *wire.Keys {
	return &wire.Keys{Data: data, Stamp: screen.Stamp, Text: screen.Text, Expires: time.Now().Add(testwait.Timeout)}
}
