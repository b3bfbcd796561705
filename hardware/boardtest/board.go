// Package boardtest simulates a board for tests: the shipped firmware,
// unchanged, on MicroPython's unix port or on an emulated RP2040, behind a pseudo-terminal.
//
// On the unix port, the module "machine" is simulated, and the panel's memory is decoded from the I2C traffic.
// Interrupts fire only where the firmware reads the clock, so this says nothing of the board's speed.
//
// The emulator is rp2040js, running MicroPython 1.25 for the Pico, built from Debian 13's sources. A short script
// stands in for the boot ROM. Nothing electrical is emulated, nor the time that flash takes, nor BOOTSEL mode.
package boardtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"agentdeck/firmware"
)

// Board is a simulated RP2040 with a display and four buttons.
type Board struct {
	// Flash is the folder that holds the board's files.
	Flash string
	// Port is where Plug makes the serial port appear.
	Port string
	// SH1106 chooses that controller over the SSD1306, from the next Plug on.
	SH1106 bool

	t testing.TB
	// program returns the process that is the chip, with a display at the given address.
	program func(ctx context.Context, display int) *exec.Cmd
	// hasUSB is set if that takes Ctrl-C as a byte, as a board does, and not as a signal.
	hasUSB  bool
	timeout time.Duration

	mu      sync.Mutex // covers all below
	changed *sync.Cond
	cable   *cable // nil while unplugged
	chip    *chip  // nil while unplugged or rebooting
	panel   Panel
	display int
	faults  Faults
	traffic Traffic
	stray   []byte // what the board printed outside the protocol
}

// Blank returns an unplugged board that has only MicroPython. It skips the test
// if there is no micropython on PATH.
func Blank(t testing.TB) *Board {
	t.Helper()
	micropython, err := exec.LookPath("micropython")
	if err != nil {
		t.Skip("micropython is not installed")
	}
	return newBoard(t, func(ctx context.Context, display int) *exec.Cmd {
		cmd := exec.CommandContext(ctx, micropython, "-i", "-c", simulator, strconv.Itoa(display))
		cmd.Env = []string{"MICROPYPATH=.frozen"}
		return cmd
	})
}

func newBoard(t testing.TB, program func(context.Context, int) *exec.Cmd) *Board {
	b := &Board{
		Flash:   t.TempDir(),
		Port:    filepath.Join(t.TempDir(), "ttyACM0"),
		t:       t,
		program: program,
		timeout: 30 * time.Second,
		display: 0x3c,
	}
	b.changed = sync.NewCond(&b.mu)
	t.Cleanup(func() {
		b.Unplug()
		if t.Failed() {
			t.Logf("the board last printed:\n%s", b.stray[max(0, len(b.stray)-600):])
		}
	})
	return b
}

// New returns an unplugged board with the firmware installed.
func New(t testing.TB) *Board {
	t.Helper()
	b := Blank(t)
	b.check(os.CopyFS(b.Flash, firmware.Files))
	return b
}

// Patch replaces text in a file on the board, to make another version of the firmware.
func (b *Board) Patch(name, pattern, with string) {
	b.t.Helper()
	path := filepath.Join(b.Flash, name)
	code, err := os.ReadFile(path)
	b.check(err)
	b.check(os.WriteFile(path, regexp.MustCompile(pattern).ReplaceAll(code, []byte(with)), 0o600))
}

// Foreign returns an unplugged board that runs someone else's program.
func Foreign(t testing.TB) *Board {
	t.Helper()
	b := Blank(t)
	b.check(os.WriteFile(filepath.Join(b.Flash, "main.py"), []byte(ForeignProgram), 0o600))
	return b
}

// ForeignProgram is the main.py of a [Foreign] board.
const ForeignProgram = "import sys\nwhile True:\n    sys.stdin.read(1)\n"

// Plug powers the board up, and makes its port appear.
func (b *Board) Plug() {
	b.t.Helper()
	c, err := newCable(b.Port)
	b.check(err)
	b.update(func() {
		b.cable = c
		b.panel = newPanel(b.SH1106)
	})
	c.done.Go(func() { b.power(c) })
	c.done.Go(func() { b.carryToBoard(c) })
	b.await("the board to boot", func() bool { return b.chip != nil })
	b.check(os.Symlink(c.port.Name(), c.name))
}

// Unplug cuts the power and removes the port.
func (b *Board) Unplug() {
	var c *cable
	b.update(func() {
		c = b.cable
		b.cable = nil
	})
	if c != nil {
		c.pull()
		c.done.Wait()
	}
}

// Press pushes the button on a GPIO and lets it go, with contact bounce both ways.
func (b *Board) Press(gpio int) { b.Wave(gpio, append(bounce(0), bounce(1)...)...) }

// Hold pushes the button on a GPIO and keeps it down.
func (b *Board) Hold(gpio int) { b.Wave(gpio, bounce(0)...) }

// Release lets a held button go.
func (b *Board) Release(gpio int) { b.Wave(gpio, bounce(1)...) }

func bounce(to int) []int { return []int{to, 0, 1 - to, 1, to, 1, 1 - to, 2, to, 18} }

// Wave drives a GPIO through pairs of a level and its milliseconds, after any earlier wave.
func (b *Board) Wave(gpio int, pairs ...int) {
	b.command("wave %d %s", gpio, strings.Trim(fmt.Sprint(pairs), "[]"))
}

// SetDisplay connects a fresh display at an I2C address, or none at 0.
func (b *Board) SetDisplay(address int) {
	b.update(func() { b.display = address })
	b.command("display %d", address)
}

// Skip moves the board's clock on.
func (b *Board) Skip(d time.Duration) { b.command("skip %d", d.Milliseconds()) }

func (b *Board) command(format string, args ...any) {
	_, err := fmt.Fprintf(b.awaitChip().commands, format+"\n", args...)
	b.check(err)
}

// Await waits until the display satisfies ok, and returns it.
func (b *Board) Await(what string, ok func(Panel) bool) (p Panel) {
	b.t.Helper()
	b.await(what, func() bool {
		p = b.panel
		return ok(p)
	})
	return p
}

// AwaitREPL waits until main.py has ended, and reports whether it left the watchdog armed.
func (b *Board) AwaitREPL() (watchdog bool) {
	b.t.Helper()
	b.await("the REPL", func() bool {
		watchdog = b.chip != nil && b.chip.watchdog
		return b.chip != nil && !b.chip.running
	})
	return watchdog
}

func (b *Board) awaitChip() (c *chip) {
	b.t.Helper()
	b.await("the board to run", func() bool {
		c = b.chip
		return c != nil
	})
	return c
}

// await calls ok with the lock held.
func (b *Board) await(what string, ok func() bool) {
	b.t.Helper()
	late := false
	timer := time.AfterFunc(b.timeout, func() { b.update(func() { late = true }) })
	defer timer.Stop()
	b.mu.Lock()
	defer b.mu.Unlock()
	for !ok() {
		if late {
			b.t.Fatalf("timed out waiting for %s", what)
		}
		b.changed.Wait()
	}
}

func (b *Board) update(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	b.changed.Broadcast()
}

func (b *Board) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}
