package discover

import (
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/rules"
)

// menuOpenTimeout is how long a menu may take to follow the command that opens it.
const menuOpenTimeout = 3 * time.Second

// menuTracker tells a menu that the person has opened from a dialog of the same shape that the CLI has.
// The menu follows a slash command, with no work in between.
type menuTracker struct {
	// typing is set while the screen shows a command, and entered is when it last stopped doing so.
	typing  bool
	entered time.Time
	// open lasts until the CLI is back at its input box, through any menus below the first.
	open bool
}

// take takes the next read of the screen, and reports whether that shows the person's menu.
func (m *menuTracker) take(r rules.Reading, now time.Time) bool {
	if m.typing && !r.Command {
		m.entered = now
	}
	m.typing = r.Command
	if r.Screen.States == session.SetOf(session.Running) {
		m.noteWork()
	}
	if !r.Shaped && !r.Away {
		m.open = false
		return false
	}
	m.open = m.open || now.Sub(m.entered) < menuOpenTimeout
	return m.open && r.Shaped
}

// noteWork notes that the agent is at work, so that the last command started a turn and opened no menu.
func (m *menuTracker) noteWork() { m.entered = time.Time{} }
