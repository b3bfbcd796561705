//go:build !darwin && !windows

package raise

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"

	"agentdeck/core/message"
	"agentdeck/ui/bus"
)

// sway is the compositor at that socket.
type sway struct{ socket string }

type swayNode struct {
	ID       uint64     `json:"id"`
	PID      int        `json:"pid"`
	Name     string     `json:"name"`
	Focused  bool       `json:"focused"`
	Nodes    []swayNode `json:"nodes"`
	Floating []swayNode `json:"floating_nodes"`
}

func (n swayNode) windows() (all []window) {
	if n.PID != 0 {
		all = append(all, window{ID: n.ID, PID: n.PID, Title: n.Name, Focused: n.Focused})
	}
	for _, child := range slices.Concat(n.Nodes, n.Floating) {
		all = append(all, child.windows()...)
	}
	return all
}

func (s sway) list(ctx context.Context) ([]window, error) {
	var tree swayNode
	out, err := exec.CommandContext(ctx, "swaymsg", "-s", s.socket, "-r", "-t", "get_tree").Output()
	if err == nil {
		err = json.Unmarshal(out, &tree)
	}
	if err != nil {
		return nil, message.New("sway_silent", "sway does not answer swaymsg at {socket}: {cause}", s.socket, err)
	}
	return tree.windows(), nil
}

func (s sway) focus(ctx context.Context, id uint64) error {
	return exec.CommandContext(ctx, "swaymsg", "-s", s.socket, fmt.Sprintf("[con_id=%d] focus", id)).Run()
}

// gnome lets no program raise a window, but through an extension.
type gnome struct{}

func (g gnome) list(ctx context.Context) (windows []window, err error) {
	var text string
	err = g.call(ctx, "List", nil, &text)
	if err == nil {
		err = json.Unmarshal([]byte(text), &windows)
	}
	if err != nil {
		return nil, message.New("gnome_needs_extension", "GNOME needs the extension Window Calls (window-calls@domandoman.xyz) to raise a window: {cause}", err)
	}
	return windows, nil
}

func (g gnome) focus(ctx context.Context, id uint64) error {
	return g.call(ctx, "Activate", []any{uint32(id)})
}

func (gnome) call(ctx context.Context, method string, args []any, results ...any) error {
	conn, err := bus.Connect()
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Object("org.gnome.Shell", "/org/gnome/Shell/Extensions/Windows").
		CallWithContext(ctx, "org.gnome.Shell.Extensions.Windows."+method, 0, args...).Store(results...)
}
