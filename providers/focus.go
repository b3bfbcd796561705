package providers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/internal/proc"
	"agentdeck/providers/internal/tmux"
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
	server, err := serverOf(s)
	if err != nil {
		return nil, err
	}
	client, err := server.Select(ctx, s.Pane)
	if err != nil || client == nil {
		return nil, err
	}
	return terminalOf(client.PID, client.TTY), nil
}

// attended is how long after its last input a focused client is taken to have someone at it.
const attended = time.Minute

// Viewed returns those of the sessions that the person is provably looking at:
// each is the active pane, or the program, of a terminal that has the focus.
func Viewed(ctx context.Context, sessions []*session.Session, inFront func(context.Context, session.Terminal) bool) []*session.Session {
	watched := func(pid int, tty string) bool { return onlyTab(pid) && inFront(ctx, *terminalOf(pid, tty)) }
	clients := map[string][]tmux.Client{} // by socket
	return slices.DeleteFunc(slices.Clone(sessions), func(s *session.Session) bool {
		if s.Pane == "" {
			p, err := proc.Again(s.Key)
			return err != nil || !watched(p.PID, p.TTY)
		}
		if _, asked := clients[s.TmuxSocket]; !asked {
			server, _ := serverOf(s)
			clients[s.TmuxSocket], _ = server.Clients(ctx) // no answer is no proof
		}
		return !slices.ContainsFunc(clients[s.TmuxSocket], func(c tmux.Client) bool {
			if c.Pane != s.Pane || !c.Told {
				return c.Pane == s.Pane && watched(c.PID, c.TTY)
			}
			// A client starts as focused, and stays so if its terminal never says otherwise.
			return c.Focused && (time.Since(c.Used) < attended || inFront(ctx, *terminalOf(c.PID, c.TTY)))
		})
	})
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

func serverOf(s *session.Session) (tmux.Server, error) { return serverAt(s.TmuxSocket) }

func serverAt(socket string) (tmux.Server, error) {
	program, err := tmux.Program()
	return tmux.Server{Program: program, Socket: socket}, err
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
