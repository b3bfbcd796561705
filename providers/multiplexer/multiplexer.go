// Package multiplexer opens, names and attaches to windows in tmux, or on Windows in psmux.
package multiplexer

import (
	"agentdeck/providers/terminal"
)

// Kind returns this system's multiplexer.
func Kind() terminal.Kind { return native }

// Program returns the path of the multiplexer.
func Program() (string, error) { return native.Program() }

// ServerAt returns the server at a socket. It fails only if the multiplexer is not installed.
func ServerAt(socket string) (terminal.Multiplexer, error) { return native.Multiplexer(socket) }

// Kinds returns the multiplexer as the only kind of terminal.
func Kinds() terminal.Kinds { return terminal.Kinds{native} }
