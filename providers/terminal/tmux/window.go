package tmux

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"agentdeck/providers/terminal"
)

// DefaultSocket is where a plain tmux command goes for a session.
func DefaultSocket(tmpdir, session string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(psmuxDir(), session+portSuffix)
	}
	return filepath.Join(socketDir(tmpdir), "default")
}

// Open opens a window in the background, with the session and the server if need be, and returns its pane.
func (s Server) Open(ctx context.Context, session string, w terminal.Window) (Pane, error) {
	if p, ok := s.psmux(); ok {
		return p.open(ctx, w)
	}
	if err := os.MkdirAll(filepath.Dir(s.Socket), 0o700); err != nil {
		return Pane{}, err
	}
	f := newFormat("#{pane_id}", "#{pane_pid}", "#{window_index}")
	args := []string{"-d", "-P", "-F", f.String(), "-c", word(strings.ReplaceAll(w.Dir, "#", "##"))}
	if w.Name != "" {
		args = append(args, "-n", w.Name)
	}
	args = append(args, "--")
	for _, arg := range w.Argv {
		args = append(args, word(arg))
	}
	target := "=" + session + ":"
	out, err := s.run(ctx, append([]string{"new-session", "-s", session}, args...)...)
	if err != nil && strings.Contains(err.Error(), "duplicate session") {
		out, err = s.run(ctx, append([]string{"new-window", "-a", "-t", target + "{end}"}, args...)...)
	}
	rows, _ := f.parse(out) // what cannot be parsed has no rows
	if len(rows) != 1 {
		return Pane{}, errors.Join(errors.New("no window was opened"), err)
	}
	p := Pane{ID: rows[0][0]}
	p.PID, _ = strconv.Atoi(rows[0][1])
	if (rows[0][2] == "0") != w.First {
		s.renumber(ctx, p.ID, target, w.First)
	}
	return p, nil
}

// OpenBeside is like Open, in the session that holds a pane.
func (s Server) OpenBeside(ctx context.Context, pane string, w terminal.Window) (Pane, error) {
	if p, ok := s.psmux(); ok {
		return p.open(ctx, w)
	}
	rows, err := s.list(ctx, []string{"list-panes", "-t", pane}, "#{session_name}")
	if len(rows) == 0 {
		return Pane{}, errors.Join(fmt.Errorf("pane %s is gone", pane), err)
	}
	return s.Open(ctx, rows[0][0], w)
}

// renumber moves a pane's window to 0, or away from it. One that has closed meanwhile needs no number.
func (s Server) renumber(ctx context.Context, pane, session string, first bool) {
	move := []string{"move-window", "-d", "-s", pane, "-t"}
	if !first {
		_, _ = s.run(ctx, append(move, session+"1")...)
	} else if _, err := s.run(ctx, append(move, session+"0")...); err != nil {
		_, _ = s.run(ctx, append(move, session+"0", "-b")...)
	}
}

// word keeps a trailing semicolon from ending the command.
func word(arg string) string {
	if head, ok := strings.CutSuffix(arg, ";"); ok {
		return head + `\;`
	}
	return arg
}

// HasWindow reports whether a session has a live window of that name, opened with that word
// in its command. tmux gives the same name to any window that runs a program so called.
func (s Server) HasWindow(ctx context.Context, session, name, word string) bool {
	target := "=" + session
	if p, ok := s.psmux(); ok {
		if target, word = p.session, ""; !s.Listening() { // psmux does not tell the command
			return false
		}
	}
	rows, _ := s.list(ctx, []string{"list-windows", "-t", target}, "#{window_name}", "#{pane_dead}", "#{pane_start_command}") // no session, no window
	return slices.ContainsFunc(rows, func(row []string) bool { return row[0] == name && row[1] != "1" && strings.Contains(row[2], word) })
}

// RenameWindow names a pane's window, if that is still there. The name must be a plain word.
func (s Server) RenameWindow(ctx context.Context, pane, name string) {
	if p, ok := s.psmux(); ok {
		pane = p.target(pane)
	}
	_, _ = s.run(ctx, "rename-window", "-t", pane, name)
}

// Kill closes a pane, if it is still there.
func (s Server) Kill(ctx context.Context, p Pane) {
	if server, ok := s.psmux(); ok {
		server.kill(ctx, p)
		return
	}
	// A server that has started afresh gives out the same ids again.
	_, _ = s.run(ctx, "if-shell", "-F", "-t", p.ID, fmt.Sprintf("#{==:#{pane_pid},%d}", p.PID), "kill-pane -t "+p.ID)
}

// open leaves the window's number to psmux. Its pane is found by a listing, which proves the session too.
func (p psmux) open(ctx context.Context, w terminal.Window) (Pane, error) {
	f := newFormat("#{pane_id}")
	args := []string{"new-session", "-s", p.session}
	if p.Listening() {
		args = []string{"new-window", "-t", p.session}
	}
	args = append(args, "-d", "-P", "-F", f.String(), "-c", w.Dir)
	if w.Name != "" {
		args = append(args, "-n", w.Name)
	}
	args = slices.Concat(args, []string{"--"}, w.Argv)
	if strings.ContainsAny(strings.Join(args, ""), "\"\r\n") {
		return Pane{}, errors.New("psmux cannot be given a quote or a line break")
	}
	out, err := p.run(ctx, args...)
	if err != nil {
		return Pane{}, err
	}
	opened, _ := f.parse(out) // what cannot be parsed has no rows
	panes, err := p.panes(ctx)
	i := slices.IndexFunc(panes, func(pane Pane) bool { return len(opened) == 1 && pane.ID == opened[0][0] })
	if i < 0 {
		return Pane{}, errors.Join(errors.New("no window was opened, or it closed at once"), err)
	}
	return panes[i], nil
}

// kill looks first, since psmux may close another pane in place of one that is gone.
func (p psmux) kill(ctx context.Context, pane Pane) {
	if panes, _ := p.panes(ctx); slices.Contains(panes, pane) { // no session, no pane
		_, _ = p.run(ctx, "kill-pane", "-t", p.target(pane.ID))
	}
}
