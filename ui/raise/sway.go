//go:build !darwin && !windows

package raise

import (
	"context"
	"fmt"
	"slices"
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
	if err := outputJSON(ctx, nil, &tree, "swaymsg", "-s", s.socket, "-r", "-t", "get_tree"); err != nil {
		return nil, err
	}
	return tree.windows(), nil
}

func (s sway) focus(ctx context.Context, id uint64) error {
	_, err := output(ctx, "swaymsg", "-s", s.socket, fmt.Sprintf("[con_id=%d] focus", id))
	return err
}
