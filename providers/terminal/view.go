package terminal

import (
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"agentdeck/core/session"
)

// Capture is what a pane shows. It holds conversation text.
type Capture struct {
	Title, Screen string
	// Size, such as "80x24", is empty if it is not known.
	Size   string
	Status Status
}

// Status is what a program last said of itself by OSC 7501. The zero value is nothing.
type Status struct {
	States session.StateSet
	// Program is the name that it gave itself, if any.
	Program string
	// Since is zero if the terminal does not say.
	Since time.Time
}

// View is a pane at one moment, read so that keys may follow. It holds conversation text.
type View struct {
	Capture
	// Solid is the screen with a space in place of each faint byte, as of a placeholder.
	Solid string
	// Vivid has a space for each grey byte too.
	Vivid string
	// Backgrounds has a number for each byte of the screen, which is the same where their backgrounds are.
	Backgrounds []byte
	Pane, TTY   string
	// Synchronized is set if keys would reach other panes too, and InputOff if they would reach none.
	Synchronized, InputOff bool
	// Stamp is whatever else the server needs to tell later that the pane has not changed, such as the cursor's place.
	Stamp string
}

// NewView returns the view of a pane whose screen has SGR sequences in it, as from capture-pane -e.
func NewView(pane, title, styled string) View {
	v := View{Capture: Capture{Title: title}, Pane: pane}
	text := unstyle(styled)
	v.Screen = string(text.screen)
	v.Solid = string(text.solid)
	v.Vivid = string(text.vivid)
	v.Backgrounds = text.backgrounds
	return v
}

// NoteCursor takes the place of a visible cursor, counted from 0. A suggestion follows
// the cursor, so what comes before it on its row is vivid even in a theme that is grey.
func (v *View) NoteCursor(x, y int) {
	rows := strings.SplitAfter(v.Screen, "\n")
	if y < 0 || y >= len(rows) {
		return
	}
	start := len(strings.Join(rows[:y], ""))
	end := start + len(ansi.Truncate(rows[y], x, ""))
	v.Vivid = v.Vivid[:start] + v.Solid[start:end] + v.Vivid[end:]
}
