package raise

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"

	"agentdeck/core/session"
)

// wezTerm has a command line, in a program beside the one that shows its windows.
type wezTerm struct{}

func (wezTerm) shows(t session.Terminal) bool { return runs(t, "wezterm-gui", "wezterm-mux-server") }

func (wezTerm) selectTab(ctx context.Context, t session.Terminal) (selection, error) {
	pane, err := strconv.Atoi(t.Env["WEZTERM_PANE"])
	if err != nil {
		return selection{}, errNoTabs
	}
	cli := filepath.Join(filepath.Dir(program(t, "wezterm-gui", "wezterm-mux-server")), "wezterm")
	env := append(os.Environ(), "WEZTERM_UNIX_SOCKET="+t.Env["WEZTERM_UNIX_SOCKET"])
	if _, err := outputWith(ctx, env, cli, "cli", "--no-auto-start", "activate-pane", "--pane-id", strconv.Itoa(pane)); err != nil {
		return selection{}, err
	}

	// Its window's title ends in the pane's. With no answer, the window is found only if it is the only one.
	listed, _ := outputWith(ctx, env, cli, "cli", "--no-auto-start", "list", "--format", "json")
	var panes []struct {
		ID    int    `json:"pane_id"`
		Title string `json:"title"`
	}
	_ = json.Unmarshal([]byte(listed), &panes)
	for _, p := range panes {
		if p.ID == pane {
			return selection{title: p.Title}, nil
		}
	}
	return selection{}, nil
}
