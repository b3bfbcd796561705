package tmux

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agentdeck/core/message"
	"agentdeck/providers/terminal"
	"agentdeck/providers/terminal/tmuxcmd"
)

// chosenName is empty if tmux, or a program in the pane, may have named the window.
const chosenName = "#{?automatic-rename,,#{?allow-rename,,#{window_name}}}"

// Panes lists the server's live panes. A window linked into several sessions counts once.
func (s Server) Panes(ctx context.Context) ([]terminal.Pane, error) {
	rows, err := tmuxcmd.List(ctx, s.run, []string{"list-panes", "-a"}, paneFields...)
	var panes []terminal.Pane
	listed := map[string]bool{}
	for _, row := range rows {
		p, live := parsePane(row)
		if live && !listed[p.ID] {
			listed[p.ID] = true
			panes = append(panes, p)
		}
	}
	return panes, err
}

// paneFields are those that parsePane reads, in its order.
var paneFields = []string{
	"#{pane_id}", "#{pane_pid}", "#{pane_tty}", "#{pane_dead}", chosenName,
	"#{default-shell}", "#{pid}", "#{pane_start_command}", "#{window_activity}",
}

func parsePane(row []string) (p terminal.Pane, live bool) {
	var (
		id           = row[0]
		pid, _       = strconv.Atoi(row[1]) // a pane without a process has none
		tty          = row[2]
		dead         = row[3] == "1"
		window       = row[4]
		shell        = row[5]
		serverPID, _ = strconv.Atoi(row[6])
		command      = row[7]
		active, _    = strconv.ParseInt(row[8], 10, 64)
	)
	if namedAfterCommand(window, shell, command) {
		window = ""
	}
	p = terminal.Pane{ID: id, PID: pid, TTY: tty, ServerPID: serverPID, Window: window, Active: active}
	return p, pid > 0 && !dead
}

// namedAfterCommand reports whether tmux may have made the name from a pane's shell or
// command. Where automatic-rename is off for all, a window keeps that first name.
func namedAfterCommand(name, shell, command string) bool {
	words := strings.FieldsFunc(command, func(r rune) bool { return r == ' ' || r == '"' || r == '\'' })
	return strings.Contains(name, "=") || slices.ContainsFunc(append(words[:min(len(words), 2)], shell), func(word string) bool {
		return name == word || name == filepath.Base(word)
	})
}

// batch is how many panes fit in one command, which tmux limits to 16 KiB.
const batch = 100

// Capture reads the given panes, by id. A pane that has vanished is left out.
func (s Server) Capture(ctx context.Context, panes ...string) (map[string]terminal.Capture, error) {
	captures := map[string]terminal.Capture{}
	f := tmuxcmd.NewFormat("#{pane_id}", "#{pane_width}x#{pane_height}", "#{pane_title}")
	for len(panes) > 0 {
		asked := panes[:min(len(panes), batch)]
		var args []string
		for _, id := range asked {
			args = append(args, "display-message", "-p", "-t", id, f.String(), ";", "capture-pane", "-p", "-t", id, ";")
		}
		out, err := s.run(ctx, args...)
		// A vanished pane ends the command, so the rest are asked for again.
		if err != nil && !strings.Contains(err.Error(), "can't find pane") {
			return captures, err
		}
		rows, err := f.Parse(out)
		if err != nil {
			return captures, err
		}
		read := 0
		for _, row := range rows {
			// display-message answers for another pane if it cannot find ours.
			if slices.Index(asked, row[0]) == read && len(row[3]) > 1 {
				captures[row[0]] = terminal.Capture{Size: row[1], Title: row[2], Screen: row[3][1:]}
				read++
			}
		}
		panes = panes[min(read+1, len(asked)):]
	}
	return captures, nil
}

// stamp is what must be as it was for a key to be sent, besides the screen's foot.
const stamp = "#{pane_id} #{pane_pid} #{pane_dead} #{pane_synchronized} #{cursor_x} #{cursor_y} #{cursor_flag}"

// visibleCursor is the cursor's column and row, or nothing while it is hidden.
const visibleCursor = "#{?cursor_flag,#{cursor_x} #{cursor_y},}"

// View implements [terminal.Server].
func (s Server) View(ctx context.Context, pane string) (terminal.View, error) {
	f := tmuxcmd.NewFormat("#{pane_title}", "#{pane_tty}", "#{pane_synchronized}", "#{pane_input_off}", stamp, visibleCursor)
	out, err := s.run(ctx, "display-message", "-p", "-t", pane, f.String(), ";", "capture-pane", "-e", "-p", "-t", pane)
	if err != nil {
		return terminal.View{}, err
	}
	rows, err := f.Parse(out)
	if err != nil || len(rows) != 1 {
		return terminal.View{}, message.New("pane_not_shown", "tmux at {socket} cannot show pane {pane}", s.Socket, pane)
	}
	row := rows[0]
	v := terminal.NewView(pane, row[0], strings.TrimPrefix(row[6], "\n"))
	v.TTY = row[1]
	v.Synchronized = row[2] == "1"
	v.InputOff = row[3] == "1"
	v.Stamp = row[4]
	var x, y int
	if _, err := fmt.Sscan(row[5], &x, &y); err == nil {
		v.NoteCursor(x, y)
	}
	return v, nil
}
