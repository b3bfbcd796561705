package boardtest

import (
	"bufio"
	_ "embed"
	"encoding/hex"
	"errors"
	"os"
	"strings"
)

//go:embed simulator.py
var simulator string

// chip is one run of MicroPython, from boot to reboot.
type chip struct {
	process  *os.Process
	console  *os.File
	commands *os.File
	// The board's lock covers these.
	running  bool // main.py has not ended
	watchdog bool
}

// power boots the chip, and again whenever it reboots, which on the unix port ends the process.
func (b *Board) power(c *cable) {
	for c.ctx.Err() == nil {
		if err := b.boot(c); err != nil && c.ctx.Err() == nil {
			b.t.Errorf("micropython: %v", err)
			return
		}
	}
}

func (b *Board) boot(c *cable) error {
	console, tty, err := rawPTY()
	if err != nil {
		return err
	}
	defer console.Close()
	theirCommands, commands, err := os.Pipe()
	if err != nil {
		return err
	}
	defer commands.Close()
	reports, theirReports, err := os.Pipe()
	if err != nil {
		return err
	}
	defer reports.Close()

	var display int
	b.update(func() { display = b.display })
	cmd := b.program(c.ctx, display)
	cmd.Dir = b.Flash
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	cmd.ExtraFiles = []*os.File{theirCommands, theirReports}
	if err := errors.Join(cmd.Start(), tty.Close(), theirCommands.Close(), theirReports.Close()); err != nil {
		return err
	}
	c.done.Go(func() { b.carryToHost(c, console) })

	chip := &chip{process: cmd.Process, console: console, commands: commands}
	lines := bufio.NewScanner(reports)
	for lines.Scan() {
		b.update(func() { b.note(chip, lines.Text()) })
	}
	b.update(func() { b.chip = nil })
	return cmd.Wait()
}

// note applies one of the simulator's reports.
func (b *Board) note(c *chip, report string) {
	kind, value, _ := strings.Cut(report, " ")
	switch kind {
	case "running":
		b.chip = c
		c.running = true
	case "stopped":
		c.running = false
		c.watchdog = value == "1"
		_, _ = c.commands.WriteString("repl\n")
	case "reset":
		b.panel = newPanel(b.panel.sh1106)
	case "i2c":
		data, _ := hex.DecodeString(value)
		b.panel.transfer(data)
	}
}
