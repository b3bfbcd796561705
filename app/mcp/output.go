package mcp

import (
	"bytes"
	"io"
	"sync"
)

// output is the server's way to its client. The SDK writes a tool's result only after
// the tool has returned, so what must follow the delivery is left here.
type output struct {
	to io.Writer

	mu      sync.Mutex // guards pending, and is held from a write until its action is done
	pending map[string]func()
}

// afterSending has action run once a message with mark in it has been written whole.
func (o *output) afterSending(mark string, action func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.pending == nil {
		o.pending = map[string]func(){}
	}
	o.pending[mark] = action
}

// awaitActions waits for the action of any message that the client may have got.
func (o *output) awaitActions() {
	o.mu.Lock()
	defer o.mu.Unlock()
}

// Write takes one whole message.
func (o *output) Write(message []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	n, err := o.to.Write(message)
	if err != nil {
		return n, err
	}
	for mark, action := range o.pending {
		if bytes.Contains(message, []byte(mark)) {
			delete(o.pending, mark)
			action()
		}
	}
	return n, nil
}

// Close leaves the stream open, as it is the process's own.
func (o *output) Close() error { return nil }
