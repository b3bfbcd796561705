//go:build !darwin && !windows

package raise

import (
	"context"
	"fmt"
	"os"
	"strconv"

	"agentdeck/core/message"
)

// hyprland is the compositor with that instance signature. A window's id is its address.
type hyprland struct{ signature string }

type hyprlandWindow struct {
	Address string `json:"address"`
	PID     int    `json:"pid"`
	Title   string `json:"title"`
}

func (h hyprland) list(ctx context.Context) ([]window, error) {
	var clients []hyprlandWindow
	if err := outputJSON(ctx, h.env(), &clients, "hyprctl", "-j", "clients"); err != nil {
		return nil, err
	}
	var active hyprlandWindow
	if err := outputJSON(ctx, h.env(), &active, "hyprctl", "-j", "activewindow"); err != nil {
		return nil, err
	}
	var windows []window
	for _, c := range clients {
		id, err := strconv.ParseUint(c.Address, 0, 64)
		if err == nil {
			windows = append(windows, window{ID: id, PID: c.PID, Title: c.Title, Focused: c.Address == active.Address})
		}
	}
	return windows, nil
}

// focus tries both forms of the request: Hyprland takes only the one in the language of its config.
func (h hyprland) focus(ctx context.Context, id uint64) error {
	address := fmt.Sprintf("address:%#x", id)
	var said string
	var err error
	for _, request := range []string{fmt.Sprintf("hl.dsp.focus({ window = %q })", address), "focuswindow " + address} {
		said, err = outputWith(ctx, h.env(), "hyprctl", "dispatch", request)
		if said == "ok" {
			return nil
		}
	}
	if err != nil {
		return err
	}
	return message.New("program_failed", "{program}: {cause}", "hyprctl", said)
}

func (h hyprland) env() []string {
	return append(os.Environ(), "HYPRLAND_INSTANCE_SIGNATURE="+h.signature)
}
