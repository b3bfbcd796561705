package run

import (
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"agentdeck/core/wake"
	"agentdeck/providers/terminal/relay/wire"
)

// typingPause is how long after the person's last key nothing is typed for them.
const typingPause = time.Second

// pty is the relay's end of the program's terminal.
type pty interface {
	// Write types into the program.
	io.Writer
	// size returns the terminal's columns and rows.
	size() (width, height int)
	// hasOutput reports whether the program has written something that the relay has not yet shown.
	hasOutput() bool
	// hasInput reports whether the person has typed something that the relay has not yet read.
	hasInput() bool
	// foreground returns the process group that is in front, or 0 on a system that has none.
	foreground() int
}

// relay is the part of the work that is the same on every system.
type relay struct {
	pty     pty
	picture *picture
	// wrote is notified of the program's output.
	wrote wake.Signal

	// input is held for each write to the program, so that no key of the person's gets between a check and its keys.
	input  sync.Mutex
	person person
}

func newRelay(p pty) *relay {
	return &relay{pty: p, picture: newPicture(p.size()), wrote: wake.NewSignal()}
}

// sawOutput takes bytes that are on their way from the program to the terminal.
func (r *relay) sawOutput(data []byte) {
	r.picture.add(data, r.pty.foreground())
	r.wrote.Notify()
}

// passInput hands the terminal's bytes to the program.
func (r *relay) passInput(data []byte) error {
	r.input.Lock()
	defer r.input.Unlock()
	r.person.observe(data, time.Now())
	_, err := r.pty.Write(data)
	return err
}

func (r *relay) read(styled bool) *wire.Screen {
	screen := r.picture.screen(styled)
	screen.Person = r.person.report()
	if !r.picture.hasMode(ansi.ModeFocusEvent) { // the person may have left since the last report
		screen.Person.Focused = nil
	}
	return screen
}

// send types the keys if their conditions hold, or else says which does not.
func (r *relay) send(keys *wire.Keys) wire.Refusal {
	// Drawing takes time, so it comes before the person's keys are held back, and before every other check.
	version := r.picture.version()
	fits := shows(r.picture.screen(false), keys)
	halfDrawn := r.picture.hasMode(ansi.ModeSynchronizedOutput)

	r.input.Lock()
	defer r.input.Unlock()
	now := time.Now()
	if now.After(keys.Expires) {
		return wire.Expired
	}
	if r.person.typedSince(now.Add(-typingPause)) || r.pty.hasInput() {
		return wire.Typing
	}
	if !fits || halfDrawn || r.pty.hasOutput() || r.picture.version() != version {
		return wire.Changed
	}
	if _, err := io.WriteString(r.pty, keys.Data); err != nil {
		return wire.Failed
	}
	return ""
}

// shows reports whether the screen is the one that the keys were meant for, and none of its rows that matter is cut.
func shows(screen *wire.Screen, keys *wire.Keys) bool {
	rows := strings.Split(screen.Text, "\n")
	first := min(max(keys.FirstRow, 0), len(rows))
	return screen.Stamp == keys.Stamp && strings.Join(rows[first:], "\n") == keys.Text && !hasCut(rows[first:])
}
