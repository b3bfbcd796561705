package boardtest

import (
	"bytes"
	"context"
	"os"
	"sync"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// Faults are what is wrong with the cable.
type Faults struct {
	// Stalled makes the board read nothing.
	Stalled bool
	// ToBoard and ToHost may change the bytes that pass. They must not call the board.
	ToBoard, ToHost func([]byte) []byte
}

// Traffic counts what the host has sent.
type Traffic struct{ Bytes, Hellos, Interrupts int }

// SetFaults replaces the cable's faults.
func (b *Board) SetFaults(f Faults) { b.update(func() { b.faults = f }) }

// Traffic returns the counts so far.
func (b *Board) Traffic() (t Traffic) {
	b.update(func() { t = b.traffic })
	return t
}

// cable is one plugging: the port that the host opens, and the goroutines behind it.
type cable struct {
	ctx    context.Context
	cancel context.CancelFunc
	name   string
	end    *os.File // the board's end
	port   *os.File // held open, so that the host may close and reopen its own
	done   sync.WaitGroup
}

func newCable(name string) (*cable, error) {
	end, port, err := rawPTY()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	return &cable{ctx: ctx, cancel: cancel, name: name, end: end, port: port}, nil
}

func (c *cable) pull() {
	os.Remove(c.name)
	c.cancel()
	// A blocked read would keep the board's end open, and the host connected.
	_, _ = c.port.Write([]byte{0})
	c.end.Close()
	c.port.Close()
}

func rawPTY() (master, tty *os.File, err error) {
	master, tty, err = pty.Open()
	if err != nil {
		return nil, nil, err
	}
	_, err = term.MakeRaw(int(tty.Fd()))
	return master, tty, err
}

func (b *Board) carryToBoard(c *cable) {
	buf := make([]byte, 4096)
	for {
		n, err := c.end.Read(buf)
		if err != nil {
			return
		}
		chip, data := b.admit(c, buf[:n])
		if chip == nil {
			return
		}
		_, _ = chip.console.Write(data) // lost if the chip is rebooting
	}
}

// admit waits until the board takes input. As on the RP2040, Ctrl-C then
// interrupts a running program and is not passed on.
func (b *Board) admit(c *cable, data []byte) (*chip, []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.cable == c && (b.chip == nil || b.faults.Stalled) {
		b.changed.Wait()
	}
	if b.cable != c {
		return nil, nil
	}
	b.traffic.Bytes += len(data)
	b.traffic.Hellos += bytes.Count(data, []byte("#H "))
	if b.faults.ToBoard != nil {
		data = b.faults.ToBoard(data)
	}
	if _, after, found := bytes.Cut(data, []byte{3}); found {
		b.traffic.Interrupts++
		if b.chip.running && !b.hasUSB {
			_ = b.chip.process.Signal(os.Interrupt)
			data = after
		}
	}
	return b.chip, data
}

func (b *Board) carryToHost(c *cable, console *os.File) {
	buf := make([]byte, 4096)
	for {
		n, err := console.Read(buf)
		if err != nil {
			return
		}
		data := buf[:n]
		b.update(func() {
			if data[0] != '!' {
				b.stray = append(b.stray, data...)
			}
			if b.faults.ToHost != nil {
				data = b.faults.ToHost(data)
			}
		})
		_, _ = c.end.Write(data) // lost if the cable was pulled
	}
}
