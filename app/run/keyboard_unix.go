//go:build unix

package run

import (
	"errors"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"

	"agentdeck/providers/proc"
)

// Keys that a program leaves unread belong to the shell, and a relay cannot give back what it has read.
// So it reads the terminal only when the program is likely to take the keys.
//
// An agent takes each key as it comes. While its terminal is in line mode, it is starting or ending. The relay
// then holds off: it leaves the keys in the real terminal, which edits the line as the program's own would.

// lineModeHold bounds a hold, since a program may wait for a line in a way that does not show. Tests lengthen it.
var lineModeHold = 2 * time.Second

// holdPoll is how often the program's mode is read during a hold. No event tells of a change.
const holdPoll = 4 * time.Millisecond

// keyboard sets the real terminal's mode, and says when its keys may be read.
type keyboard struct {
	// tty is the program's end of its terminal. Nothing is ever read from it.
	tty int

	mu sync.Mutex // guards the rest
	// own is the real terminal's own mode, for as long as the relay has changed that.
	own *unix.Termios
	// program is the program's mode, as last read.
	program  unix.Termios
	holding  bool
	holdEnds time.Time
	poll     *time.Timer
}

func newKeyboard(ttyName string) (*keyboard, error) {
	tty, err := unix.Open(ttyName, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	k := &keyboard{tty: tty}
	k.poll = time.AfterFunc(time.Hour, k.follow)
	k.poll.Stop()
	return k, nil
}

func (k *keyboard) close() { _ = unix.Close(k.tty) }

// take has the real terminal pass every byte unchanged, but for a hold.
func (k *keyboard) take() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.own == nil {
		mode, err := unix.IoctlGetTermios(unix.Stdin, getMode)
		if err != nil {
			return
		}
		k.own = mode
	}
	k.program = unix.Termios{} // so that a program that goes on in line mode gets a hold
	k.holding = k.holds()
	k.applyMode()
}

// release gives the real terminal its own mode back.
func (k *keyboard) release() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.own != nil && inForeground() {
		_ = unix.IoctlSetTermios(unix.Stdin, setMode, k.own) // it fails only if the terminal has closed
	}
	k.own = nil
	k.holding = false
}

// follow starts or ends a hold, as the program's mode calls for.
func (k *keyboard) follow() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.own == nil {
		return
	}
	was := k.holding
	k.holding = k.holds()
	if k.holding != was {
		k.applyMode()
	}
}

// holds reads the program's mode, and reports whether keys are to be left in the real terminal. It needs the lock.
func (k *keyboard) holds() bool {
	mode, err := unix.IoctlGetTermios(k.tty, getMode)
	if err != nil {
		return false
	}
	inLineMode := mode.Lflag&unix.ICANON != 0
	if inLineMode && k.program.Lflag&unix.ICANON == 0 {
		k.holdEnds = time.Now().Add(lineModeHold)
	}
	k.program = *mode
	if !inLineMode || time.Now().After(k.holdEnds) || k.awaitsLine() {
		k.holdEnds = time.Time{}
		return false
	}
	k.poll.Reset(holdPoll)
	return true
}

// awaitsLine reports whether a process is blocked in a read of the program's terminal. Linux then refuses even a read of nothing.
func (k *keyboard) awaitsLine() bool {
	_, err := unix.Read(k.tty, nil)
	return errors.Is(err, unix.EAGAIN)
}

// applyMode needs the lock.
func (k *keyboard) applyMode() {
	mode := rawMode(*k.own)
	if k.holding {
		mode.Iflag = k.program.Iflag
		mode.Lflag |= k.program.Lflag & (unix.ICANON | unix.ISIG)
		mode.Cc = k.program.Cc
		// These stay plain bytes, for the program's terminal to act on.
		mode.Cc[unix.VEOF] = noKey
		mode.Cc[unix.VSUSP] = noKey
	}
	if inForeground() {
		_ = unix.IoctlSetTermios(unix.Stdin, setMode, &mode) // it fails only if the terminal has closed
	}
}

// wanted reports whether the real terminal's keys may be read now.
func (k *keyboard) wanted() bool {
	k.follow()
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.holding {
		return false
	}
	// Where a key can send a signal or start the output again, it must not wait behind others.
	keysAct := k.program.Lflag&(unix.ICANON|unix.ISIG) != 0 || k.program.Iflag&unix.IXON != 0
	return keysAct || !readable(k.tty, &unix.Timeval{})
}

// keyBehind returns the key that the real terminal has turned into a signal, as it does during a hold.
func (k *keyboard) keyBehind(sig syscall.Signal) (key byte, pressed bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	index, isKey := map[syscall.Signal]int{syscall.SIGINT: unix.VINTR, syscall.SIGQUIT: unix.VQUIT}[sig]
	key = k.program.Cc[index]
	return key, isKey && k.holding && k.program.Lflag&unix.ISIG != 0 && key != noKey
}

// programLife tells of the program's end sooner than its leader does.
type programLife struct {
	pid          int
	missingSince time.Time
}

// justEnded is true for no longer than a hold, since a program that is hidden from us, as under sudo, must get its keys too.
func (l *programLife) justEnded(now time.Time) bool {
	if proc.Exists(l.pid) {
		return false
	}
	if l.missingSince.IsZero() {
		l.missingSince = now
	}
	return now.Sub(l.missingSince) < lineModeHold
}

// rawMode is cfmakeraw. x/term's MakeRaw would set the mode too, and so end a line that is being typed.
func rawMode(mode unix.Termios) unix.Termios {
	mode.Iflag &^= unix.IGNBRK | unix.BRKINT | unix.PARMRK | unix.ISTRIP | unix.INLCR | unix.IGNCR | unix.ICRNL | unix.IXON
	mode.Oflag &^= unix.OPOST
	mode.Lflag &^= unix.ECHO | unix.ECHONL | unix.ICANON | unix.ISIG | unix.IEXTEN
	mode.Cflag = mode.Cflag&^(unix.CSIZE|unix.PARENB) | unix.CS8
	mode.Cc[unix.VMIN] = 1
	mode.Cc[unix.VTIME] = 0
	return mode
}

// typedText returns the characters among a terminal's input, without its control keys, sequences and outer spaces.
func typedText(input []byte) string {
	words := strings.FieldsFunc(ansi.Strip(string(input)), unicode.IsControl)
	return strings.TrimSpace(strings.Join(words, " "))
}
