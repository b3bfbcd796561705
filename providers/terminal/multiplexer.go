package terminal

import (
	"context"
)

// Multiplexer is a [Server] whose panes are in windows, which clients attach to.
type Multiplexer interface {
	Server
	// Open opens a window in the background, with the session and the server if need be, and returns its pane.
	Open(ctx context.Context, session string, w Window) (Pane, error)
	// OpenBeside is like Open, in the session that holds a pane.
	OpenBeside(ctx context.Context, pane string, w Window) (Pane, error)
	// HasWindow reports whether a session has a live window of that name, opened with that word in its command.
	HasWindow(ctx context.Context, session, name, word string) bool
	// RenameWindow names a pane's window, if that is still there. The name must be a plain word.
	RenameWindow(ctx context.Context, pane, name string)
	// Kill closes a pane, if it is still there.
	Kill(ctx context.Context, p Pane)
	// Restore has the client with that pid show the pane, if it is attached and shows another.
	Restore(ctx context.Context, client int, pane string) error
	// AttachCommand returns the program and arguments that show a pane, once it is selected, in a terminal.
	AttachCommand(pane string) []string
	// JoinCommand returns the command that shows a session in a terminal whose TMUX
	// variable is inside, or nil if that is a pane of another server.
	JoinCommand(session, inside string) []string
}

// ShapeShower is a [Server] whose panes and windows can carry a shape, for the person's own formats to show.
type ShapeShower interface {
	// ShowShapes gives these panes their shapes, by id, and each window the most urgent of its panes'. All others lose theirs.
	ShowShapes(ctx context.Context, panes map[string]Shape) error
}

// Shape stands for a state. The zero value is none.
type Shape struct {
	Text string
	// Urgency is greater than zero.
	Urgency int
}

// Window is one to open.
type Window struct {
	// Name, if set, is a plain word.
	Name, Dir string
	// Argv must have two words or more, so that tmux gives it to no shell.
	Argv []string
	// First puts the window at number 0, which no other takes.
	First bool
}
