// Package viewer finds the terminal windows that show a session, and tells whether the person is looking at one.
package viewer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
	"agentdeck/providers/multiplexer"
	"agentdeck/providers/proc"
	"agentdeck/providers/terminal/tmux"
)

// Select makes the session's pane the active one, if it has a pane. It returns
// the terminal that shows the session, or nil if no tmux client is attached.
func Select(ctx context.Context, s *session.Session) (*session.Terminal, error) {
	p, err := proc.Again(s.Key)
	if errors.Is(err, proc.ErrGone) && (!s.Ended || s.Pane == "") { // a pane still shows how its agent ended
		return nil, fmt.Errorf("%s has ended", s.ID)
	}
	if s.Pane == "" {
		return terminalOf(p.PID, p.TTY), err
	}
	server, err := multiplexer.ServerOf(s)
	if err != nil {
		return nil, err
	}
	client, err := server.Select(ctx, s.Pane)
	if err != nil || client == nil {
		return nil, err
	}
	return terminalOf(client.PID, client.TTY), nil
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

// Desktop answers for the desktop that shows a terminal. With no proof, its answers are no.
type Desktop struct {
	// InFront reports whether the terminal's window has the focus, and Present whether someone is there.
	InFront, Present func(context.Context, session.Terminal) bool
}

// Viewed returns those of the sessions that the person is provably looking at: each is
// the active pane, or the program, of a terminal that has the focus and someone at it.
func Viewed(ctx context.Context, sessions []*session.Session, d Desktop) []*session.Session {
	clients := map[string][]tmux.Client{} // by socket
	var viewed []*session.Session
	for _, s := range sessions {
		if s.Pane == "" {
			if d.showsProcess(ctx, s.Key) {
				viewed = append(viewed, s)
			}
			continue
		}
		if _, asked := clients[s.TmuxSocket]; !asked {
			server, _ := multiplexer.ServerOf(s)
			clients[s.TmuxSocket], _ = server.Clients(ctx) // no answer is no proof
		}
		if slices.ContainsFunc(clients[s.TmuxSocket], func(c tmux.Client) bool { return c.Pane == s.Pane && d.showsClient(ctx, c) }) {
			viewed = append(viewed, s)
		}
	}
	return viewed
}

func (d Desktop) showsProcess(ctx context.Context, key session.Key) bool {
	p, err := proc.Again(key)
	if err != nil || !onlyTab(p.PID) {
		return false
	}
	t := *terminalOf(p.PID, p.TTY)
	t.LastInput = proc.LastInput(p.TTY)
	return d.InFront(ctx, t) && d.Present(ctx, t)
}

func (d Desktop) showsClient(ctx context.Context, c tmux.Client) bool {
	if c.Told && !c.Focused || !c.Told && !onlyTab(c.PID) {
		return false
	}
	t := *terminalOf(c.PID, c.TTY)
	t.LastInput = c.Used
	// A client starts as focused, and stays so if its terminal never says otherwise. So its word needs input to back it.
	inUse := c.Told && attention.Presence{LastInput: c.Used}.Present(time.Now())
	return (inUse || d.InFront(ctx, t)) && d.Present(ctx, t)
}

// onlyTab reports whether pid's terminal is the only one that its emulator has.
// With more, a window in front does not say which of them is seen.
func onlyTab(pid int) bool {
	line := proc.Lineage(pid)
	i := slices.IndexFunc(line, func(p proc.Process) bool { return p.TTY != line[0].TTY })
	if i < 0 || line[0].TTY == "" {
		return false
	}
	return !slices.ContainsFunc(proc.Children(line[i].PID), func(child int) bool {
		p, err := proc.Stat(child)
		return err == nil && p.TTY != "" && p.TTY != line[0].TTY && p.TTY != line[i].TTY
	})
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
