package psmux

import (
	"context"
	"errors"
	"slices"
	"strings"

	"agentdeck/core/message"
	"agentdeck/providers/terminal"
	"agentdeck/providers/terminal/tmuxcmd"
)

// Open leaves the window's number to psmux. Its pane is found by a listing, which proves the session too.
func (s server) Open(ctx context.Context, _ string, w terminal.Window) (terminal.Pane, error) {
	f := tmuxcmd.NewFormat("#{pane_id}")
	args := []string{"new-session", "-s", s.session}
	if s.Listening() {
		args = []string{"new-window", "-t", s.session}
	}
	args = append(args, "-d", "-P", "-F", f.String(), "-c", w.Dir)
	if w.Name != "" {
		args = append(args, "-n", w.Name)
	}
	args = slices.Concat(args, []string{"--"}, w.Argv)
	if strings.ContainsAny(strings.Join(args, ""), "\"\r\n") {
		return terminal.Pane{}, message.New("psmux_bad_character", "psmux cannot be given a quote or a line break")
	}
	out, err := s.run(ctx, args...)
	if err != nil {
		return terminal.Pane{}, err
	}
	opened, _ := f.Parse(out) // what cannot be parsed has no rows
	panes, err := s.Panes(ctx)
	i := slices.IndexFunc(panes, func(pane terminal.Pane) bool { return len(opened) == 1 && pane.ID == opened[0][0] })
	if i < 0 {
		return terminal.Pane{}, errors.Join(message.New("window_not_opened_or_closed", "no window was opened, or it closed at once"), err)
	}
	return panes[i], nil
}

// Kill looks first, since psmux may close another pane in place of one that is gone.
func (s server) Kill(ctx context.Context, pane terminal.Pane) {
	panes, _ := s.Panes(ctx) // no session, no pane
	if slices.ContainsFunc(panes, func(p terminal.Pane) bool { return p.ID == pane.ID && p.PID == pane.PID }) {
		_, _ = s.run(ctx, "kill-pane", "-t", s.target(pane.ID))
	}
}

func (s server) OpenBeside(ctx context.Context, _ string, w terminal.Window) (terminal.Pane, error) {
	return s.Open(ctx, s.session, w)
}

// HasWindow goes by the name alone, since psmux does not tell a window's command.
func (s server) HasWindow(ctx context.Context, _, name, _ string) bool {
	if !s.Listening() {
		return false
	}
	rows, _ := tmuxcmd.List(ctx, s.run, []string{"list-windows", "-t", s.session}, "#{window_name}", "#{pane_dead}") // no session, no window
	return slices.ContainsFunc(rows, func(row []string) bool { return row[0] == name && row[1] != "1" })
}

func (s server) RenameWindow(ctx context.Context, pane, name string) {
	_, _ = s.run(ctx, "rename-window", "-t", s.target(pane), name)
}

func (s server) Restore(ctx context.Context, client int, pane string) error {
	clients, err := s.Clients(ctx)
	if slices.ContainsFunc(clients, func(c terminal.Client) bool { return c.PID == client && c.Pane != pane }) {
		_, err = s.Select(ctx, pane)
	}
	return err
}

func (s server) AttachCommand(string) []string {
	return slices.Concat([]string{s.program}, s.options(), []string{"attach-session", "-t", s.session})
}

// JoinCommand has none for a pane, since psmux cannot switch a client to another server.
func (s server) JoinCommand(_, inside string) []string {
	if inside != "" {
		return nil
	}
	return s.AttachCommand("")
}
