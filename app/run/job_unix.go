//go:build unix

package run

import (
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	ptys "github.com/creack/pty"
	"golang.org/x/sys/unix"

	"agentdeck/core/wake"
	"agentdeck/providers/proc"
)

// To the shell, the relay is the job. So it stops, continues and ends as its program does.

const (
	// stopWithin is how long a signal may take to stop this process. One that has no shell above it is never stopped.
	stopWithin = 250 * time.Millisecond
	// foregroundPoll is how often a job in the background looks for fg, since shells send a running job no signal.
	foregroundPoll = 200 * time.Millisecond
	// Keys that the program is not ready for are offered again after these pauses, since no event says when it is.
	firstKeyPause, longestKeyPause = 200 * time.Microsecond, 10 * time.Millisecond
)

// passedOn lists the signals that the program gets in the relay's place.
var passedOn = []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2}

// catchSignals catches those that are passed on, and more. One that is ignored, as under nohup, stays so for the program.
func catchSignals(more ...os.Signal) chan os.Signal {
	caught := slices.DeleteFunc(slices.Concat(passedOn, more), signal.Ignored)
	signals := make(chan os.Signal, len(caught))
	signal.Notify(signals, caught...)
	return signals
}

// relay passes bytes and signals until the program ends, and then ends likewise.
func (c *child) relay(r *relay) int {
	// In the background, a read of the terminal then fails, and the program alone decides whether the job stops.
	signal.Ignore(syscall.SIGTTIN, syscall.SIGTTOU)
	c.keyboard.take()
	go c.copyOutput(r)
	program := readPID(c.control)
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		c.copyInput(r, program)
	}()

	stops := readMessages(c.control)
	for {
		select {
		case <-closed: // the program's terminal closes with this process
			return 128 + int(syscall.SIGHUP)
		case sig := <-c.signals:
			c.takeSignal(r, sig.(syscall.Signal))
		case stoppedBy, running := <-stops:
			if running {
				c.suspend(r, syscall.Signal(stoppedBy))
				continue
			}
			_ = c.leader.Wait()  // its state tells how it ended
			_ = c.flushOutput(r) // it fails at the output's end
			c.keyboard.release()
			c.showUnread()
			return endLike(c.leader.ProcessState.Sys().(syscall.WaitStatus))
		}
	}
}

func (c *child) takeSignal(r *relay, sig syscall.Signal) {
	switch sig {
	case syscall.SIGWINCH:
		c.copySize(r)
	case syscall.SIGCONT:
		c.resume(r)
	default:
		if key, pressed := c.keyboard.keyBehind(sig); pressed {
			_ = r.passInput([]byte{key}) // it fails only once the program has gone
			return
		}
		c.tellLeader(byte(sig))
	}
}

func (c *child) tellLeader(message byte) {
	_, _ = c.control.Write([]byte{message}) // a leader that has ended is noticed by the reader
}

// copySize tells the picture first, since the program redraws at once.
func (c *child) copySize(r *relay) {
	c.sizing.Lock()
	defer c.sizing.Unlock()
	size, err := ptys.GetsizeFull(os.Stdin)
	if err != nil {
		return
	}
	r.sawResize(int(size.Cols), int(size.Rows))
	_ = ptys.Setsize(c.master, size) // it fails only once the program has gone
}

func (c *child) redraw() {
	c.sizing.Lock()
	defer c.sizing.Unlock()
	size, err := ptys.GetsizeFull(c.master)
	if err != nil || size.Cols < 2 {
		return
	}
	narrower := *size
	narrower.Cols--
	_ = ptys.Setsize(c.master, &narrower) // either fails only once the program has gone
	time.Sleep(redrawPause)
	_ = ptys.Setsize(c.master, size)
}

// showUnread prints what was typed to the program, and what that never read. The shell cannot be given it any more.
func (c *child) showUnread() {
	const most = 4096 // a terminal holds no more
	if text := typedText(proc.TakeInput(c.ttyName, most)); text != "" {
		fmt.Fprintf(os.Stderr, "agentdeck run: the program ended without reading %q\n", text)
	}
}

// copyInput passes the terminal's input on, until the terminal closes.
func (c *child) copyInput(r *relay, program int) {
	buffer := make([]byte, 4096)
	pauses := wake.NewBackoff(firstKeyPause, longestKeyPause)
	life := programLife{pid: program}
	for {
		readable(unix.Stdin, nil)
		// A key that has been read cannot be given back to the shell.
		if inForeground() && (!c.keyboard.wanted() || life.justEnded(time.Now())) {
			time.Sleep(pauses.Next())
			continue
		}
		pauses.Reset()
		n, err := os.Stdin.Read(buffer)
		if err == nil {
			_ = r.passInput(buffer[:n]) // it fails only once the program has gone
			continue
		}
		if !awaitForeground() {
			return
		}
		c.signals <- syscall.SIGCONT
	}
}

// awaitForeground returns once this job has the terminal, or false if the terminal has closed.
func awaitForeground() bool {
	for {
		time.Sleep(foregroundPoll)
		group, err := foregroundGroup(unix.Stdin)
		if err != nil {
			return false
		}
		if group == ownGroup() {
			return true
		}
	}
}

// suspend stops this job, as the program has stopped.
func (c *child) suspend(r *relay, stoppedBy syscall.Signal) {
	wantsTerminal := stoppedBy == syscall.SIGTTIN || stoppedBy == syscall.SIGTTOU
	if wantsTerminal && inForeground() {
		c.resume(r)
		return
	}
	_ = c.flushOutput(r) // it fails only once the program has gone
	r.wrote.Notify()     // so that the coordinator looks, even if the program has stopped in silence
	c.keyboard.release()
	_ = syscall.Kill(0, syscall.SIGTSTP) // our own group is there
	select {
	case sig := <-c.signals:
		c.takeSignal(r, sig.(syscall.Signal))
		if sig == syscall.SIGCONT {
			return
		}
	case <-time.After(stopWithin):
	}
	c.resume(r)
}

// resume continues the program, in the foreground of its terminal only if this job is in that of the real one.
func (c *child) resume(r *relay) {
	if inBackground() {
		c.tellLeader(continueInBackground)
		return
	}
	c.keyboard.take()
	c.copySize(r)
	c.tellLeader(continueInForeground)
	r.wrote.Notify()
}

func foregroundGroup(tty int) (int, error) { return unix.IoctlGetInt(tty, unix.TIOCGPGRP) }

func ownGroup() int { return syscall.Getpgrp() }

func inForeground() bool {
	group, err := foregroundGroup(unix.Stdin)
	return err == nil && group == ownGroup()
}

// inBackground is false too once the terminal has closed.
func inBackground() bool {
	group, err := foregroundGroup(unix.Stdin)
	return err == nil && group != ownGroup()
}

// readMessages yields each byte of a connection, and is closed with it.
func readMessages(control *os.File) <-chan byte {
	messages := make(chan byte)
	go func() {
		defer close(messages)
		message := make([]byte, 1)
		for {
			if _, err := control.Read(message); err != nil {
				return
			}
			messages <- message[0]
		}
	}()
	return messages
}

// endLike ends this process by the signal that ended another, or returns the code that a shell shows for it.
// A script stops at Ctrl-C only if its command died of that.
func endLike(status syscall.WaitStatus) int {
	if !status.Signaled() {
		return status.ExitStatus()
	}
	sig := status.Signal()
	// Go would answer the other signals with a dump of its stacks.
	if slices.Contains([]syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL}, sig) {
		signal.Reset(sig)
		_ = syscall.Kill(os.Getpid(), sig) // we are there
		time.Sleep(stopWithin)
	}
	return 128 + int(sig)
}
