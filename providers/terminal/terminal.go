// Package terminal is what AgentDeck asks of a program that holds agents' screens.
package terminal

// Window is one to open.
type Window struct {
	// Name, if set, is a plain word.
	Name, Dir string
	// Argv must have two words or more, so that tmux gives it to no shell.
	Argv []string
	// First puts the window at number 0, which no other takes.
	First bool
}
