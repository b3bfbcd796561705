package raise

import (
	"context"
	"slices"
	"strings"

	"agentdeck/core/session"
)

// warp gives each of its terminals a link that leads there.
type warp struct{}

// shows goes by the whole path, since on macOS the program is named for its release channel.
func (warp) shows(t session.Terminal) bool {
	isWarp := func(path string) bool { return strings.Contains(strings.ToLower(path), "warp") }
	return strings.HasPrefix(t.Env["WARP_FOCUS_URL"], "warp") && slices.ContainsFunc(t.Programs, isWarp)
}

func (warp) selectTab(ctx context.Context, t session.Terminal) (selection, error) {
	return selection{}, openLink(ctx, t.Env["WARP_FOCUS_URL"])
}
