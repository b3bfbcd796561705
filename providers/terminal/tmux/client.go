package tmux

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Client is a terminal attached to the server.
type Client struct {
	PID int
	TTY string
	// Pane is the active pane of the window that it shows.
	Pane string
	// Focused means something only if Told is set, that is, with focus-events on.
	Focused, Told bool
	// Used is when it last had input, or zero if it never has.
	Used time.Time

	name, session string
	control       bool
	activity      int64
}

// Clients lists the attached clients: terminals before programs, then the last used first.
func (s Server) Clients(ctx context.Context) ([]Client, error) {
	if p, ok := s.psmux(); ok {
		return p.clients(ctx)
	}
	rows, err := s.list(ctx, []string{"list-clients"}, "#{client_pid}", "#{client_tty}", "#{client_name}",
		"#{session_id}", "#{pane_id}", "#{client_activity}", "#{client_flags}", "#{focus-events}", "#{client_created}")
	clients := make([]Client, len(rows))
	for i, row := range rows {
		flags := strings.Split(row[6], ",")
		c := Client{TTY: row[1], name: row[2], session: row[3], Pane: row[4], control: slices.Contains(flags, "control-mode")}
		c.Focused, c.Told = slices.Contains(flags, "focused"), row[7] == "1" && !c.control
		c.PID, _ = strconv.Atoi(row[0])
		c.activity, _ = strconv.ParseInt(row[5], 10, 64)
		if created, _ := strconv.ParseInt(row[8], 10, 64); c.activity > created+1 { // a terminal answers tmux's queries as it attaches
			c.Used = time.Unix(c.activity, 0)
		}
		clients[i] = c
	}
	slices.SortStableFunc(clients, func(a, b Client) int {
		return cmp.Or(cmp.Compare(rank(a.control), rank(b.control)), cmp.Compare(b.activity, a.activity))
	})
	return clients, err
}

func rank(last bool) int {
	if last {
		return 1
	}
	return 0
}

// Select makes the pane the active one, and returns the client that now shows
// it, or nil if none is attached. A client already in the pane's session is
// preferred, and is not switched: that makes iTerm2 rebuild its windows.
func (s Server) Select(ctx context.Context, pane string) (*Client, error) {
	if p, ok := s.psmux(); ok {
		return p.choose(ctx, pane)
	}
	clients, err := s.Clients(ctx)
	if err != nil {
		return nil, err
	}
	return s.show(ctx, pane, clients)
}

// Restore has the client with that pid show the pane, if it is attached and shows another.
func (s Server) Restore(ctx context.Context, pid int, pane string) error {
	clients, err := s.Clients(ctx)
	if clients = slices.DeleteFunc(clients, func(c Client) bool { return c.PID != pid || c.Pane == pane }); len(clients) > 0 {
		_, err = s.show(ctx, pane, clients)
	}
	return err
}

// show selects the pane, for the nearest of the clients.
func (s Server) show(ctx context.Context, pane string, clients []Client) (*Client, error) {
	rows, err := s.list(ctx, []string{"list-panes", "-a"}, "#{pane_id}", "#{session_id}", "#{window_id}")
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(row []string) bool { return row[0] != pane })
	if len(rows) == 0 {
		return nil, fmt.Errorf("pane %s is gone", pane)
	}
	sessions := make([]string, len(rows))
	for i, row := range rows {
		sessions[i] = row[1]
	}
	client := nearest(clients, pane, sessions)
	session := sessions[0]
	if client != nil && slices.Contains(sessions, client.session) {
		session = client.session
	}
	args := []string{"select-window", "-t", session + ":" + rows[0][2], ";", "select-pane", "-t", pane}
	if client != nil && client.session != session {
		args = append(args, ";", "switch-client", "-c", client.name, "-t", session)
	}
	_, err = s.run(ctx, args...)
	return client, err
}

// nearest picks the client that must move least to show the pane.
func nearest(clients []Client, pane string, sessions []string) *Client {
	for _, fits := range []func(Client) bool{
		func(c Client) bool { return c.TTY != "" && c.Pane == pane },
		func(c Client) bool { return c.TTY != "" && slices.Contains(sessions, c.session) },
		func(c Client) bool { return c.TTY != "" },
	} {
		if i := slices.IndexFunc(clients, fits); i >= 0 {
			return &clients[i]
		}
	}
	return nil
}

// AttachCommand returns the program and arguments that show a pane, once it is selected, in a terminal.
func (s Server) AttachCommand(pane string) []string {
	if p, ok := s.psmux(); ok {
		return slices.Concat([]string{s.Program}, p.options(), []string{"attach-session", "-t", p.session})
	}
	return []string{s.Program, "-S", s.Socket, "attach-session", "-t", pane}
}

// JoinCommand returns the command that shows a session in a terminal whose TMUX
// variable is given, or nil if that is a pane of another server.
func (s Server) JoinCommand(session, inside string) []string {
	if _, ok := s.psmux(); ok && inside == "" {
		return s.AttachCommand("")
	}
	verb := "attach-session"
	if inside != "" {
		socket, _, _ := strings.Cut(inside, ",")
		theirs, _ := os.Stat(socket) // nil is the same as no file
		if ours, _ := os.Stat(s.Socket); !os.SameFile(theirs, ours) {
			return nil
		}
		verb = "switch-client"
	}
	return []string{s.Program, "-S", s.Socket, verb, "-t", "=" + session}
}
