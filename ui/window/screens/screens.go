//go:build !darwin || cgo

// Package screens lists the window's screens. To add one, give it a package beside this, and a line here.
package screens

import (
	"agentdeck/ui/window/frame"
	"agentdeck/ui/window/launch"
	"agentdeck/ui/window/peek"
	"agentdeck/ui/window/sessions"
	"agentdeck/ui/window/settings"
	"agentdeck/ui/window/today"
	"agentdeck/ui/window/welcome"
)

// All returns them.
func All() frame.Screens {
	return frame.Screens{
		Sessions:     sessions.Tab(),
		Today:        today.New,
		Settings:     settings.New,
		New:          launch.New,
		Resume:       launch.Resume,
		Welcome:      welcome.New,
		WantsWelcome: welcome.Wanted,
		Peek:         peek.Page,
	}
}
