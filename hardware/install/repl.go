package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"agentdeck/core/message"
	"agentdeck/hardware/link"
)

// The control characters of MicroPython's raw REPL.
const (
	enterRaw  = "\x01"
	leaveRaw  = "\x02"
	interrupt = "\x03"
	endOfText = "\x04" // runs what was typed; at an empty prompt, reboots
	rawBanner = "raw REPL; CTRL-B to exit\r\n>"
)

const (
	enterTries = 40
	enterTime  = 100 * time.Millisecond
	// execTime leaves room for erasing flash.
	execTime = 10 * time.Second
)

// repl runs Python on a board.
type repl struct {
	conn   *link.Conn
	unread []byte
}

// enter stops whatever runs. One interrupt is sent at a time, since a second
// could land in the handler that stops the watchdog.
func (r *repl) enter(ctx context.Context) error {
	for range enterTries {
		r.conn.Send([]byte(interrupt + "\r" + enterRaw))
		_, err := r.readUntil(ctx, rawBanner, enterTime)
		if !errors.Is(err, link.ErrSilent) {
			return err
		}
	}
	return message.New("board_no_prompt", "no MicroPython prompt appeared, so plug the board in again")
}

// exec runs code, which must fit the board's 512-byte input buffer, and returns what it printed.
func (r *repl) exec(ctx context.Context, code string) (string, error) {
	r.conn.Send([]byte(code + endOfText))
	if _, err := r.readUntil(ctx, "OK", execTime); err != nil {
		return "", err
	}
	printed, err := r.readUntil(ctx, endOfText, execTime)
	if err != nil {
		return "", err
	}
	traceback, err := r.readUntil(ctx, endOfText+">", execTime)
	if err != nil {
		return "", err
	}
	traceback = strings.TrimSpace(traceback)
	if traceback != "" {
		lastLine := traceback[strings.LastIndexByte(traceback, '\n')+1:]
		return "", fmt.Errorf("the board raised %q", lastLine)
	}
	return strings.TrimSpace(printed), nil
}

// reboot starts main.py, which a reboot from the raw prompt would skip.
func (r *repl) reboot(ctx context.Context) error {
	r.conn.Send([]byte(leaveRaw))
	_, err := r.readUntil(ctx, ">>> ", execTime)
	r.conn.Send([]byte(endOfText))
	return err
}

func (r *repl) readUntil(ctx context.Context, end string, limit time.Duration) (string, error) {
	timeout := time.After(limit)
	for {
		if before, after, found := bytes.Cut(r.unread, []byte(end)); found {
			r.unread = after
			return string(before), nil
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-timeout:
			return "", link.ErrSilent
		case data, ok := <-r.conn.In:
			if !ok {
				return "", link.ErrUnplugged
			}
			r.unread = append(r.unread, data...)
		}
	}
}
