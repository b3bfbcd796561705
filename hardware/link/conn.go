// Package link opens a board's serial port, greets the firmware, and says what
// is wrong when either fails.
package link

import (
	"bytes"
	"time"

	"go.bug.st/serial"

	"agentdeck/core/message"
)

// Errors of an open port.
var (
	ErrUnplugged = message.New("board_unplugged", "the board was unplugged")
	ErrSilent    = message.New("board_silent", "the board does not answer")
)

// Conn is an open port on which nothing blocks, whatever the device does.
type Conn struct {
	// In delivers what the board sends, and is closed when the port fails.
	In <-chan []byte

	port serial.Port
	out  chan []byte
	// These are closed in this order, as Close goes on.
	closing chan struct{} // stops the reader
	flushed chan struct{} // stops the writer
	closed  chan struct{} // the port is free
}

// Open opens the named port for this process alone.
func Open(name string) (*Conn, error) {
	// USB ignores the rate, but 1200 asks some boards to reset.
	port, err := openExclusive(name, &serial.Mode{BaudRate: 115200})
	if err != nil {
		return nil, err
	}
	in := make(chan []byte)
	c := &Conn{
		In:      in,
		port:    port,
		out:     make(chan []byte, 16),
		closing: make(chan struct{}),
		flushed: make(chan struct{}),
		closed:  make(chan struct{}),
	}
	go c.read(in)
	go c.write()
	return c, nil
}

// Send queues data, or drops it if the board has long stopped reading. Callers
// learn of a loss from the answer that does not come.
func (c *Conn) Send(data []byte) {
	select {
	case c.out <- data:
	default:
	}
}

// Close drops what is still unsent, and frees the port.
func (c *Conn) Close() {
	close(c.closing)
	_ = c.port.ResetOutputBuffer() // frees a write that is stuck
	close(c.flushed)
	select {
	case <-c.closed:
	case <-time.After(time.Second): // stuck in the driver; it ends with the device
	}
}

func (c *Conn) read(in chan<- []byte) {
	defer close(in)
	buf := make([]byte, 512)
	for {
		n, err := c.port.Read(buf)
		if err != nil || n == 0 {
			return
		}
		select {
		case in <- bytes.Clone(buf[:n]):
		case <-c.closing:
			return
		}
	}
}

// write also closes the port, because the library would let a late write reach
// whichever file took over the descriptor.
func (c *Conn) write() {
	defer close(c.closed)
	for {
		select {
		case data := <-c.out:
			_, _ = c.port.Write(data) // a dead port fails the reader too
		case <-c.flushed:
			_ = c.port.ResetOutputBuffer() // or closing would wait for the board to read
			c.port.Close()
			return
		}
	}
}
