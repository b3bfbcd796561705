//go:build !darwin && !windows

package raise

import (
	"context"
	"os"
	"strconv"
)

// niri is the compositor at that socket.
type niri struct{ socket string }

func (n niri) list(ctx context.Context) ([]window, error) {
	var listed []struct {
		ID      uint64 `json:"id"`
		PID     int    `json:"pid"`
		Title   string `json:"title"`
		Focused bool   `json:"is_focused"`
	}
	err := outputJSON(ctx, n.env(), &listed, "niri", "msg", "--json", "windows")
	windows := make([]window, len(listed))
	for i, w := range listed {
		windows[i] = window(w)
	}
	return windows, err
}

func (n niri) focus(ctx context.Context, id uint64) error {
	_, err := outputWith(ctx, n.env(), "niri", "msg", "action", "focus-window", "--id", strconv.FormatUint(id, 10))
	return err
}

func (n niri) env() []string { return append(os.Environ(), "NIRI_SOCKET="+n.socket) }
