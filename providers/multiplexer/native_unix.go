//go:build !windows

package multiplexer

import (
	"agentdeck/providers/terminal/tmux"
)

var native tmux.Kind
