package provider

import (
	"time"

	"agentdeck/core/session"
)

// Marks keeps the times that part history from news, such as a process's start, from
// hiding all that follows once the clock is set back. Its zero value is ready to use.
type Marks struct{ moved map[int64]time.Time }

// Past returns mark, or if that was ever met in the future, about when it was.
func (m *Marks) Past(mark, now time.Time) time.Time {
	key := mark.UnixMicro()
	if moved, ok := m.moved[key]; ok {
		mark = moved
	}
	if session.Ahead(mark, now) {
		if m.moved == nil {
			m.moved = map[int64]time.Time{}
		}
		mark = session.Rewound(mark, now)
		m.moved[key] = mark
	}
	return mark
}
