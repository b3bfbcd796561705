package proc

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// End asks processes to exit, and kills those that have not within grace.
func End(ctx context.Context, grace time.Duration, keys ...session.Key) error {
	err := signalAndWait(ctx, grace, keys, syscall.SIGTERM) // Windows can only kill
	if err == nil || errors.Is(err, errStillRuns) && ctx.Err() != nil {
		return err
	}
	return signalAndWait(ctx, grace, keys, os.Kill)
}

// EndTerminalTree is [End] for a process's [TerminalTree]. On Windows, where that can only kill, it first asks as Ctrl-C does.
func EndTerminalTree(ctx context.Context, grace time.Duration, p Process) error {
	keys := TerminalTree(p)
	asked := interrupt(ctx, keys)
	if asked {
		_ = waitAll(ctx, grace, keys) // End takes those that are left
	}
	return End(ctx, grace, keys...)
}

var errStillRuns = message.New("does_not_end", "does not end")

func signalAndWait(ctx context.Context, within time.Duration, keys []session.Key, signal os.Signal) error {
	var errs []error
	for _, key := range keys {
		err := send(key, signal)
		if err != nil && !gone(key) {
			errs = append(errs, err)
		}
	}
	if len(errs) > 0 {
		return errors.Join(errs...)
	}
	return waitAll(ctx, within, keys)
}

// send checks the identity after it has taken hold of the process, so a reused pid gets nothing.
func send(key session.Key, signal os.Signal) error {
	p, err := os.FindProcess(key.PID)
	if err != nil {
		return err
	}
	defer p.Release() //nolint:errcheck // nothing depends on it
	if _, err := Again(key); err != nil {
		return err
	}
	if PredatesTest(key.PID) {
		return errOutsideTest
	}
	return p.Signal(signal)
}

func waitAll(ctx context.Context, within time.Duration, keys []session.Key) error {
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	for _, key := range keys {
		if err := Wait(ctx, key); err != nil {
			return message.New("process_failed", "process {pid} {cause}", key.PID, errStillRuns)
		}
	}
	return nil
}

// RestoreTerminal undoes a full-screen program's hold on its terminal, as some do not when they
// are ended. It comes first: afterwards the shell has set modes of its own.
func RestoreTerminal(ctx context.Context, p Process) {
	// No paste, focus, mouse or extended key reports; wrapping; the main screen, with a cursor at its foot.
	const plain = "\x1b[?2004;1004;1000;1002;1003;1006;1007l\x1b[<u\x1b[>4m\x1b[?7h\x1b[?1047l\x1b[m\x1b[?25h\x1b[999H\r\n"
	if !p.Foreground {
		return
	}
	tty, err := os.OpenFile(p.TTY, os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		return
	}
	defer tty.Close()
	// At worst the terminal stays as it is.
	_ = tty.SetWriteDeadline(time.Now().Add(time.Second))
	_, _ = tty.WriteString(plain)
	stty := exec.CommandContext(ctx, "stty", "icanon", "isig", "iexten", "echo", "icrnl", "opost")
	stty.Stdin = tty
	_ = stty.Run()
}
