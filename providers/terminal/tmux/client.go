package tmux

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentdeck/providers/samefile"
	"agentdeck/providers/terminal"
	"agentdeck/providers/terminal/tmuxcmd"
)

// client is a terminal or a program that is attached to the server.
type client struct {
	terminal.Client
	name, session string
	activity      int64
}

// Clients lists the attached clients: terminals before programs, then the last used first.
func (s Server) Clients(ctx context.Context) ([]terminal.Client, error) {
	clients, err := s.clients(ctx)
	var listed []terminal.Client
	for _, c := range clients {
		listed = append(listed, c.Client)
	}
	return listed, err
}

func (s Server) clients(ctx context.Context) ([]client, error) {
	rows, err := tmuxcmd.List(ctx, s.run, []string{"list-clients"}, clientFields...)
	clients := make([]client, len(rows))
	for i, row := range rows {
		clients[i] = parseClient(row)
	}
	slices.SortStableFunc(clients, func(a, b client) int {
		switch {
		case a.Controlled == b.Controlled:
			return cmp.Compare(b.activity, a.activity)
		case a.Controlled:
			return 1
		}
		return -1
	})
	return clients, err
}

// clientFields are those that parseClient reads, in its order.
var clientFields = []string{
	"#{client_pid}", "#{client_tty}", "#{client_name}", "#{session_id}", "#{pane_id}",
	"#{client_activity}", "#{client_flags}", "#{focus-events}", "#{client_created}",
}

func parseClient(row []string) client {
	var (
		pid, _      = strconv.Atoi(row[0])
		tty         = row[1]
		name        = row[2]
		session     = row[3]
		pane        = row[4]
		activity, _ = strconv.ParseInt(row[5], 10, 64)
		flags       = strings.Split(row[6], ",")
		focusEvents = row[7] == "1"
		created, _  = strconv.ParseInt(row[8], 10, 64)
	)
	controlled := slices.Contains(flags, "control-mode")
	c := client{name: name, session: session, activity: activity}
	c.Client = terminal.Client{
		PID:          pid,
		TTY:          tty,
		Pane:         pane,
		Focused:      slices.Contains(flags, "focused"),
		ReportsFocus: focusEvents && !controlled,
		Controlled:   controlled,
	}
	if activity > created+1 { // a terminal answers tmux's queries as it attaches
		c.LastInput = time.Unix(activity, 0)
	}
	return c
}

// Select makes the pane the active one, and returns the client that now shows
// it, or nil if none is attached. A client already in the pane's session is
// preferred, and is not switched: that makes iTerm2 rebuild its windows.
func (s Server) Select(ctx context.Context, pane string) (*terminal.Client, error) {
	clients, err := s.clients(ctx)
	if err != nil {
		return nil, err
	}
	return s.show(ctx, pane, clients)
}

// Restore has the client with that pid show the pane, if it is attached and shows another.
func (s Server) Restore(ctx context.Context, pid int, pane string) error {
	clients, err := s.clients(ctx)
	if err != nil {
		return err
	}
	clients = slices.DeleteFunc(clients, func(c client) bool { return c.PID != pid || c.Pane == pane })
	if len(clients) == 0 {
		return nil
	}
	_, err = s.show(ctx, pane, clients)
	return err
}

// show selects the pane, for the nearest of the clients.
func (s Server) show(ctx context.Context, pane string, clients []client) (*terminal.Client, error) {
	rows, err := tmuxcmd.List(ctx, s.run, []string{"list-panes", "-a"}, "#{pane_id}", "#{session_id}", "#{window_id}")
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(row []string) bool { return row[0] != pane })
	if len(rows) == 0 {
		return nil, terminal.PaneGone(pane)
	}
	sessions := make([]string, len(rows))
	for i, row := range rows {
		sessions[i] = row[1]
	}
	c := nearest(clients, pane, sessions)
	session := sessions[0]
	if c != nil && slices.Contains(sessions, c.session) {
		session = c.session
	}
	args := []string{"select-window", "-t", session + ":" + rows[0][2], ";", "select-pane", "-t", pane}
	if c != nil && c.session != session {
		args = append(args, ";", "switch-client", "-c", c.name, "-t", session)
	}
	if _, err := s.run(ctx, args...); err != nil {
		return nil, err
	}
	if c == nil {
		return nil, nil
	}
	return &c.Client, nil
}

// nearest picks the client that must move least to show the pane.
func nearest(clients []client, pane string, sessions []string) *client {
	for _, fits := range []func(client) bool{
		func(c client) bool { return c.TTY != "" && c.Pane == pane },
		func(c client) bool { return c.TTY != "" && slices.Contains(sessions, c.session) },
		func(c client) bool { return c.TTY != "" },
	} {
		if i := slices.IndexFunc(clients, fits); i >= 0 {
			return &clients[i]
		}
	}
	return nil
}

// AttachCommand returns the program and arguments that show a pane, once it is selected, in a terminal.
func (s Server) AttachCommand(pane string) []string {
	return []string{s.Program, "-S", s.Socket, "attach-session", "-t", pane}
}

// JoinCommand returns the command that shows a session in a terminal whose TMUX
// variable is given, or nil if that is a pane of another server.
func (s Server) JoinCommand(session, inside string) []string {
	verb := "attach-session"
	if inside != "" {
		socket, _, _ := strings.Cut(inside, ",")
		if !samefile.Paths(socket, s.Socket) {
			return nil
		}
		verb = "switch-client"
	}
	return []string{s.Program, "-S", s.Socket, verb, "-t", "=" + session}
}
