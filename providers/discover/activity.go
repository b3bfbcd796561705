package discover

import (
	"hash/maphash"
	"strings"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/rules"
)

// outputRows is the fewest rows that a turn changes, however short it is. A clock or a hint changes fewer.
const outputRows = 3

// activityTracker tells when an agent's screen last showed work or new output. It keeps no text.
type activityTracker struct {
	rows    []uint64 // a hash of each
	working bool
	last    time.Time
}

// take takes the next read of the screen. What the person types, and the menus that they open, are not the agent's doing.
func (t *activityTracker) take(r rules.Reading, screen string, seed maphash.Seed, now time.Time) {
	var rows []uint64
	changed := 0
	for row := range strings.Lines(screen) {
		sum := maphash.String(seed, row)
		i := len(rows)
		if i >= len(t.rows) || t.rows[i] != sum {
			changed++
		}
		rows = append(rows, sum)
	}
	t.rows = rows

	running := session.SetOf(session.Running)
	working := r.Screen.States == running || r.Title.States == running
	personal := r.Draft || r.Command || r.Shaped
	if working || t.working || changed >= outputRows && !personal {
		t.last = now
	}
	t.working = working
}

// lastActive is the agent's [provider.Agent.Active].
func (a *agent) lastActive() (last time.Time, watched bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.screen.activity.last, a.place.HasScreen()
}

// showsWork is the agent's [provider.Agent.Working].
func (a *agent) showsWork() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.screen.activity.working
}
