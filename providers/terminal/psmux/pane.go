package psmux

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"agentdeck/core/message"
	"agentdeck/providers/proc"
	"agentdeck/providers/terminal"
	"agentdeck/providers/terminal/tmuxcmd"
)

type paneRow struct {
	terminal.Pane
	title, window string
	active        bool
	status        terminal.Status
}

// rows lists the session's live panes. psmux may answer for a session other than the one asked for.
func (s server) rows(ctx context.Context) (panes []paneRow, err error) {
	rows, err := tmuxcmd.List(ctx, s.run, []string{"list-panes", "-s", "-t", s.session},
		"#{session_name}", "#{pane_id}", "#{pane_pid}", "#{pane_dead}", "#{pane_title}",
		"#{window_index}", "#{window_active}#{pane_active}", "#{pane_ps_state}", "#{pane_ps_kind}")
	for _, row := range rows {
		var (
			session = row[0]
			id      = row[1]
			pid, _  = strconv.Atoi(row[2])
			dead    = row[3] == "1"
			title   = row[4]
			window  = row[5]
			active  = row[6] == "11"
			states  = terminal.ReportedStates(row[7], row[8]) // older versions have neither
		)
		if session != s.session && session != s.namespace+"__"+s.session {
			return nil, message.New("psmux_wrong_session", "psmux at {socket} answered for another session", s.portFile)
		}
		if pid > 0 && !dead {
			pane := terminal.Pane{ID: id, PID: pid, HasStatus: states != 0}
			panes = append(panes, paneRow{Pane: pane, title: title, window: window, active: active, status: terminal.Status{States: states}})
		}
	}
	return panes, err
}

func (s server) Panes(ctx context.Context) (panes []terminal.Pane, err error) {
	rows, err := s.rows(ctx)
	for _, row := range rows {
		panes = append(panes, row.Pane)
	}
	return panes, err
}

// Capture lists the panes last, since psmux may show another in place of one that is gone.
func (s server) Capture(ctx context.Context, panes ...string) (map[string]terminal.Capture, error) {
	screens := map[string]string{}
	captures := map[string]terminal.Capture{}
	var failed error
	for _, id := range panes {
		out, err := s.run(ctx, "capture-pane", "-p", "-t", s.target(id))
		if err != nil {
			failed = err
			continue
		}
		screens[id] = strings.ReplaceAll(out, "\r\n", "\n")
	}
	if len(screens) == 0 {
		return captures, failed
	}
	rows, err := s.rows(ctx)
	for _, row := range rows {
		if screen, ok := screens[row.ID]; ok {
			captures[row.ID] = terminal.Capture{Title: row.title, Screen: screen, Status: row.status}
		}
	}
	return captures, err
}

func (s server) View(ctx context.Context, pane string) (terminal.View, error) {
	captures, err := s.Capture(ctx, pane)
	c, ok := captures[pane]
	if !ok {
		return terminal.View{}, goneUnless(err, pane)
	}
	return terminal.NewView(pane, c.Title, c.Screen), nil
}

// Clients are known by their connections, since psmux invents its list of them. Our own commands are none.
func (s server) Clients(ctx context.Context) (clients []terminal.Client, err error) {
	rows, err := s.rows(ctx)
	active := slices.IndexFunc(rows, func(row paneRow) bool { return row.active })
	if active < 0 {
		return nil, err
	}
	for _, dialer := range proc.Dialers(s.port()) {
		if dialer.Parent != os.Getpid() {
			clients = append(clients, terminal.Client{PID: dialer.PID, Pane: rows[active].ID})
		}
	}
	return clients, nil
}

// Select switches no client from another session, which psmux cannot be told to do from outside.
func (s server) Select(ctx context.Context, pane string) (*terminal.Client, error) {
	rows, err := s.rows(ctx)
	i := slices.IndexFunc(rows, func(row paneRow) bool { return row.ID == pane })
	if i < 0 {
		return nil, goneUnless(err, pane)
	}
	if _, err := s.run(ctx, "select-window", "-t", s.target(rows[i].window)); err != nil {
		return nil, err
	}
	if _, err := s.run(ctx, "select-pane", "-t", s.target(pane)); err != nil {
		return nil, err
	}
	clients, err := s.Clients(ctx)
	if len(clients) == 0 {
		return nil, err
	}
	return &clients[0], nil
}

// goneUnless explains a pane that a listing lacks: it is gone, unless the listing failed.
func goneUnless(err error, pane string) error {
	if err != nil {
		return err
	}
	return terminal.PaneGone(pane)
}
