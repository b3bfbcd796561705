package multiplexer

import (
	"context"

	"agentdeck/providers/terminal"
)

// WorkspaceName is the tmux session in which AgentDeck opens windows.
const WorkspaceName = "agentdeck"

// Workspace is that session, on the user's default tmux server. It need not exist yet.
type Workspace struct{ server terminal.Multiplexer }

// FindWorkspace fails only if tmux is not installed.
func FindWorkspace(tmuxDir string) (Workspace, error) {
	server, err := ServerAt(native.DefaultSocket(tmuxDir, WorkspaceName))
	return Workspace{server: server}, err
}

// Open opens a window in the background. It returns the window's process, and a function that closes it.
func (w Workspace) Open(ctx context.Context, window terminal.Window) (pid int, closeIt func(), err error) {
	pane, err := w.server.Open(ctx, WorkspaceName, window)
	return pane.PID, func() { w.server.Kill(ctx, pane) }, err
}

// Has reports whether the workspace has a live window of that name, opened with that word in its command.
func (w Workspace) Has(ctx context.Context, name, word string) bool {
	return w.server.HasWindow(ctx, WorkspaceName, name, word)
}

// Join returns the command that shows the workspace in a terminal whose TMUX
// variable is given, or nil if that is a pane of another server.
func (w Workspace) Join(inside string) []string { return w.server.JoinCommand(WorkspaceName, inside) }

// TakesKeys reports whether an agent in one of its windows can be typed into.
func (w Workspace) TakesKeys() bool {
	_, ok := w.server.(terminal.Sender)
	return ok
}
