package multiplexer

import (
	"context"
	"errors"
	"slices"

	"agentdeck/core/session"
	"agentdeck/providers/cmdline"
	"agentdeck/providers/marker"
	"agentdeck/providers/proc"
	"agentdeck/providers/terminal"
)

// Pane is what must be known of a live agent's pane to tell later whether the agent died with its tmux.
type Pane struct {
	socket string
	// Server is the tmux server's process.
	Server session.Key
	// Script is the pid of the launch script above the agent, or 0 if AgentDeck did not start it.
	Script int
	// InShell is set if it was started from a shell, which keeps the pane open after it.
	InShell bool
}

// PaneOf returns a session's pane, unless it has none, or tmux does not say.
func PaneOf(ctx context.Context, s *session.Session) (Pane, bool) {
	server, err := ServerAt(s.TmuxSocket)
	if err != nil {
		return Pane{}, false
	}
	panes, _ := server.Panes(ctx) // a server that does not answer has none
	i := slices.IndexFunc(panes, func(p terminal.Pane) bool { return p.ID == s.Pane })
	if i < 0 {
		return Pane{}, false
	}
	pane := Pane{socket: s.TmuxSocket}
	pane.Server, err = proc.KeyOf(panes[i].ServerPID)
	for _, p := range proc.Lineage(s.PID) {
		args := proc.Args(p.PID)
		pane.InShell = pane.InShell || cmdline.IsInteractiveShell(args)
		if marker.ScriptMode(args) != "" {
			pane.Script = p.PID
		}
		if p.PID == panes[i].PID {
			break
		}
	}
	return pane, err == nil
}

// ServerEnded reports whether the pane's tmux has ended, or has closed all its panes and is about to.
func (p Pane) ServerEnded(ctx context.Context) bool {
	if !proc.Alive(p.Server) {
		return true
	}
	server, err := ServerAt(p.socket)
	if err != nil {
		return false
	}
	panes, err := server.Panes(ctx)
	ours := slices.ContainsFunc(panes, func(pane terminal.Pane) bool { return pane.ServerPID == p.Server.PID })
	return !ours && !errors.Is(err, terminal.ErrSilent)
}
