package session

// TerminalRef names the pane in which a session's screen can be read. The zero value is none, as in a plain terminal.
type TerminalRef struct {
	// Kind is the sort of terminal, such as "tmux". Server is the address of one of that kind, and Pane its id for the pane.
	Kind, Server, Pane string
	// TakesKeys is set if the terminal can check the screen and type in one step.
	TakesKeys bool
}

// IsZero reports whether there is no pane.
func (r TerminalRef) IsZero() bool { return r.Kind == "" }

// HasScreen reports whether the session's screen can be read.
func (p Place) HasScreen() bool { return !p.Terminal.IsZero() }
