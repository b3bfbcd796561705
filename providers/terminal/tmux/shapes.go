package tmux

import (
	"context"
	"slices"

	"agentdeck/providers/terminal"
	"agentdeck/providers/terminal/tmuxcmd"
)

// The user options. They differ in name, since a pane inherits the options of its window.
const (
	paneOption   = "@agentdeck_pane"
	windowOption = "@agentdeck_window"
)

// ShowShapes implements [terminal.ShapeShower]. It sets only the options that differ, since each redraws every client.
func (s Server) ShowShapes(ctx context.Context, panes map[string]terminal.Shape) error {
	rows, err := tmuxcmd.List(ctx, s.run, []string{"list-panes", "-a"}, "#{pane_id}", "#{"+paneOption+"}", "#{window_id}", "#{"+windowOption+"}")
	if err != nil {
		return err
	}
	windows := map[string]terminal.Shape{}
	for _, row := range rows {
		pane, window := row[0], row[2]
		if panes[pane].Urgency > windows[window].Urgency {
			windows[window] = panes[pane]
		}
	}
	var commands [][]string
	listed := map[string]bool{}
	set := func(scope, target, option, current, wanted string) {
		if current != wanted && !listed[target] {
			commands = append(commands, setOption(scope, target, option, wanted))
		}
		listed[target] = true
	}
	for _, row := range rows {
		pane, paneShows, window, windowShows := row[0], row[1], row[2], row[3]
		set("-p", pane, paneOption, paneShows, panes[pane].Text)
		set("-w", window, windowOption, windowShows, windows[window].Text)
	}
	for some := range slices.Chunk(commands, batch) {
		if _, err := s.run(ctx, slices.Concat(some...)...); err != nil {
			return err
		}
	}
	return nil
}

// setOption returns the command that sets an option, or with no value unsets it. A target that has gone is no error.
func setOption(scope, target, option, value string) []string {
	if value == "" {
		return []string{"set-option", "-q", "-u", scope, "-t", target, option, ";"}
	}
	return []string{"set-option", "-q", scope, "-t", target, option, value, ";"}
}
