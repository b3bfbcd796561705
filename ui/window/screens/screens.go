// Package screens lists the window's screens. To add one, give it a package beside this, and a line here.
package screens

import (
	"agentdeck/ui/window/frame"
	"agentdeck/ui/window/peek"
	"agentdeck/ui/window/sessions"
)

// All returns them.
func All() frame.Screens {
	return frame.Screens{
		Sessions: sessions.Tab(),
		Peek:     peek.Page,
	}
}
