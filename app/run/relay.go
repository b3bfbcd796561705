package run

import (
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"

	"agentdeck/core/wake"
	"agentdeck/providers/terminal/relay/wire"
)

// typingPause is how long after the person's last key nothing is typed for them.
const typingPause = time.Second

// redrawPause is long enough for a program to read a size before the next.
const redrawPause = 300 * time.Millisecond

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
	// redraw makes the terminal narrower for [redrawPause]. Most programs draw all again only when its size differs.
	redraw()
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

	// resized is set from a resize until the program has been made to draw again.
	resized atomic.Bool
}

func newRelay(p pty) *relay {
	return &relay{pty: p, picture: newPicture(p.size()), wrote: wake.NewSignal()}
}

// sawOutput takes bytes that are on their way from the program to the terminal.
func (r *relay) sawOutput(data []byte) {
	r.picture.add(data, r.pty.foreground())
	r.wrote.Notify()
}

// sawResize takes the terminal's new size, before the program does.
func (r *relay) sawResize(width, height int) {
	r.picture.resize(width, height)
	r.resized.Store(true)
}

// redrawOnce has the program draw again, once for each resize. It does not by itself if the size was back before it looked.
func (r *relay) redrawOnce() {
	if r.resized.Swap(false) {
		r.pty.redraw()
	}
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
	misfit := checkScreen(r.picture.screen(false), keys)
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
	if misfit != "" {
		return misfit
	}
	if halfDrawn || r.pty.hasOutput() || r.picture.version() != version {
		return wire.Changed
	}
	if _, err := io.WriteString(r.pty, keys.Data); err != nil {
		return wire.Failed
	}
	return ""
}

// checkScreen refuses keys unless the screen is the one that they were meant for, and none of its rows that matter is cut.
func checkScreen(screen *wire.Screen, keys *wire.Keys) wire.Refusal {
	rows := strings.Split(screen.Text, "\n")
	first := min(max(keys.FirstRow, 0), len(rows))
	text := strings.Join(rows[first:], "\n")
	switch {
	case screen.Stamp != keys.Stamp || text != keys.Text:
		return wire.Changed
	case strings.Contains(text, wire.CutMark):
		return wire.Cut
	}
	return ""
}
