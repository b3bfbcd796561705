// Package window opens the window on the desktop. All that it shows is in the packages below, which need
// no display: frame surrounds the screens, which screens lists, and kit is what they are made of.
// On macOS they need cgo, as Fyne's widgets do there.
//
// Fyne ticks at 60 Hz and cannot restart, so the window is meant to have a
// process of its own.
package window

import (
	"agentdeck/core/deck"
	"agentdeck/core/protocol"
)

// Client is the coordinator, as the window reaches it.
type Client interface {
	deck.Deck
	protocol.Caller
}
