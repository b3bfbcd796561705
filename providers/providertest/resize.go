package providertest

import (
	"strconv"
	"strings"
)

// Resize gives the pane another size, and returns how to give it back the one that it had.
func (t Terminal) Resize(columns, rows int) (restore func()) {
	t.rig.T.Helper()
	resize := func(x, y string) { t.rig.Tmux("resize-window", "-t", t.pane(), "-x", x, "-y", y) }
	x, y, _ := strings.Cut(t.rig.Tmux("display", "-p", "-t", t.pane(), "#{window_width} #{window_height}"), " ")
	resize(strconv.Itoa(columns), strconv.Itoa(rows))
	return func() { resize(x, y) }
}
