package multiplexer

import (
	"context"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/terminal"
)

// OpenBeside opens a window in the tmux session of s, and returns its terminal, as a session that can be focused.
func OpenBeside(ctx context.Context, s *session.Session, w terminal.Window) (*session.Session, error) {
	server, err := ServerAt(s.TmuxSocket)
	if err != nil {
		return nil, err
	}
	pane, err := server.OpenBeside(ctx, s.Pane, w)
	if err != nil {
		return nil, err
	}
	p, err := proc.Stat(pane.PID)
	return &session.Session{Key: p.Key(), Place: session.Place{TmuxSocket: s.TmuxSocket, Pane: pane.ID}}, err
}

// NameWindow gives the window of a session's pane the session's id for a name.
func NameWindow(ctx context.Context, s *session.Session) {
	if server, err := ServerAt(s.TmuxSocket); err == nil {
		server.RenameWindow(ctx, s.Pane, s.ID)
	}
}

// AttachCommand returns the program and arguments that show the session's pane in a terminal.
func AttachCommand(s *session.Session) ([]string, error) {
	server, err := ServerAt(s.TmuxSocket)
	if err != nil {
		return nil, err
	}
	return server.AttachCommand(s.Pane), nil
}
