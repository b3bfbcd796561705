package multiplexer

import (
	"agentdeck/providers/terminal/psmux"
)

var native psmux.Kind
