package tmux

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agentdeck/core/message"
	"agentdeck/providers/terminal"
	"agentdeck/providers/terminal/tmuxcmd"
)

// Open opens a window in the background, with the session and the server if need be, and returns its pane.
func (s Server) Open(ctx context.Context, session string, w terminal.Window) (terminal.Pane, error) {
	if err := os.MkdirAll(filepath.Dir(s.Socket), 0o700); err != nil {
		return terminal.Pane{}, err
	}
	f := tmuxcmd.NewFormat("#{pane_id}", "#{pane_pid}", "#{window_index}")
	args := []string{"-d", "-P", "-F", f.String(), "-c", escapeArgument(strings.ReplaceAll(w.Dir, "#", "##"))}
	if w.Name != "" {
		args = append(args, "-n", w.Name)
	}
	args = append(args, "--")
	for _, arg := range w.Argv {
		args = append(args, escapeArgument(arg))
	}
	target := "=" + session + ":"
	out, err := s.run(ctx, append([]string{"new-session", "-s", session}, args...)...)
	if err != nil && strings.Contains(err.Error(), "duplicate session") {
		out, err = s.run(ctx, append([]string{"new-window", "-a", "-t", target + "{end}"}, args...)...)
	}
	rows, _ := f.Parse(out) // what cannot be parsed has no rows
	if len(rows) != 1 {
		return terminal.Pane{}, errors.Join(message.New("window_not_opened", "no window was opened"), err)
	}
	p := terminal.Pane{ID: rows[0][0]}
	p.PID, _ = strconv.Atoi(rows[0][1])
	if (rows[0][2] == "0") != w.First {
		s.renumber(ctx, p.ID, target, w.First)
	}
	return p, nil
}

// OpenBeside is like Open, in the session that holds a pane.
func (s Server) OpenBeside(ctx context.Context, pane string, w terminal.Window) (terminal.Pane, error) {
	rows, err := tmuxcmd.List(ctx, s.run, []string{"list-panes", "-t", pane}, "#{session_name}")
	if len(rows) == 0 {
		return terminal.Pane{}, errors.Join(terminal.PaneGone(pane), err)
	}
	return s.Open(ctx, rows[0][0], w)
}

// renumber moves a pane's window to 0, or away from it. One that has closed meanwhile needs no number.
func (s Server) renumber(ctx context.Context, pane, session string, first bool) {
	move := []string{"move-window", "-d", "-s", pane, "-t"}
	if !first {
		_, _ = s.run(ctx, append(move, session+"1")...)
		return
	}
	if _, err := s.run(ctx, append(move, session+"0")...); err != nil {
		_, _ = s.run(ctx, append(move, session+"0", "-b")...)
	}
}

// escapeArgument keeps a trailing semicolon from ending the command.
func escapeArgument(arg string) string {
	if head, ok := strings.CutSuffix(arg, ";"); ok {
		return head + `\;`
	}
	return arg
}

// HasWindow reports whether a session has a live window of that name, opened with that word
// in its command. tmux gives the same name to any window that runs a program so called.
func (s Server) HasWindow(ctx context.Context, session, name, word string) bool {
	list := []string{"list-windows", "-t", "=" + session}
	rows, _ := tmuxcmd.List(ctx, s.run, list, "#{window_name}", "#{pane_dead}", "#{pane_start_command}") // no session, no window
	return slices.ContainsFunc(rows, func(row []string) bool {
		window, dead, command := row[0], row[1] == "1", row[2]
		return window == name && !dead && strings.Contains(command, word)
	})
}

// RenameWindow names a pane's window, if that is still there. The name must be a plain word.
func (s Server) RenameWindow(ctx context.Context, pane, name string) {
	_, _ = s.run(ctx, "rename-window", "-t", pane, name)
}

// Kill closes a pane, if it is still there.
func (s Server) Kill(ctx context.Context, p terminal.Pane) {
	// A server that has started afresh gives out the same ids again.
	_, _ = s.run(ctx, "if-shell", "-F", "-t", p.ID, fmt.Sprintf("#{==:#{pane_pid},%d}", p.PID), "kill-pane -t "+p.ID)
}
