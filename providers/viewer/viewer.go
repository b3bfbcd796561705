// Package viewer finds the terminal windows that show a session, and tells whether the person is looking at one.
package viewer

import (
	"context"
	"errors"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/multiplexer"
	"agentdeck/providers/proc"
	"agentdeck/providers/terminal"
)

// Select makes the session's pane the active one, if it has a pane. It returns
// the terminal that shows the session, or nil if no client is attached to its pane.
func Select(ctx context.Context, kinds terminal.Kinds, s *session.Session) (*session.Terminal, error) {
	ref := outermost(s)
	p, err := proc.Again(s.Key)
	showsItsEnd := s.Ended && s.Pane != "" // a multiplexer's pane outlives its agent
	if errors.Is(err, proc.ErrGone) && !showsItsEnd {
		return nil, message.New("session_ended", "{session} has ended", s.ID)
	}
	if ref.IsZero() {
		if err != nil {
			return nil, err
		}
		return selectOutwards(ctx, s, p.PID, p.TTY)
	}
	server, err := kinds.Server(ref)
	if err != nil {
		return nil, err
	}
	client, err := server.Select(ctx, ref.Pane)
	if err != nil || client == nil {
		return nil, err
	}
	shown, err := selectOutwards(ctx, s, client.PID, client.TTY)
	if err == nil && client.Controlled {
		shown.ControlledPane = ref.Pane
	}
	return shown, err
}

// outermost returns the pane whose clients are the person's terminals. A multiplexer's may hold a pane of another kind.
func outermost(s *session.Session) session.TerminalRef {
	if s.Pane == "" {
		return s.Terminal
	}
	return session.TerminalRef{Kind: multiplexer.Kind().Name(), Server: s.TmuxSocket, Pane: s.Pane}
}

// clientsOf returns none if the server does not answer.
func clientsOf(ctx context.Context, kinds terminal.Kinds, ref session.TerminalRef) []terminal.Client {
	server, err := kinds.Server(ref)
	if err != nil {
		return nil
	}
	clients, _ := server.Clients(ctx)
	return clients
}

// TerminalOf describes the terminal that a process of ours runs in as a session, so that it can be focused like one.
func TerminalOf(pid int) (*session.Session, error) {
	p, err := proc.Stat(pid)
	if err != nil {
		return nil, err
	}
	env := proc.Env(pid, "TMUX", "TMUX_PANE")
	socket, _, _ := strings.Cut(env["TMUX"], ",")
	return &session.Session{Key: p.Key(), Place: session.Place{TmuxSocket: socket, Pane: env["TMUX_PANE"]}}, nil
}

func terminalOf(pid int, tty string) *session.Terminal {
	t := &session.Terminal{TTY: tty, Env: proc.Env(pid, session.TerminalEnv()...)}
	line := proc.Lineage(pid)
	for _, p := range line {
		if t.Emulator == 0 && p.TTY != line[0].TTY {
			t.Emulator = p.PID
		}
		t.PIDs = append(t.PIDs, p.PID)
	}
	return t
}

// describedTerminal is [terminalOf] with what is needed to pick its tab.
func describedTerminal(pid int, tty string) *session.Terminal {
	t := terminalOf(pid, tty)
	if t.TTY != "" && t.Emulator != 0 {
		t.Programs = []string{proc.Executable(t.Emulator)}
		t.OnlyTab = onlyTab(pid)
		return t
	}
	for _, pid := range t.PIDs {
		t.Programs = append(t.Programs, proc.Executable(pid))
	}
	return t
}

// multiplexerClients lists the clients of the multiplexer that a session is in.
func multiplexerClients(ctx context.Context, s *session.Session) []terminal.Client {
	return clientsOf(ctx, multiplexer.Kinds(), outermost(s))
}
