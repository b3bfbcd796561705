package coordinator

import (
	"slices"
	"strconv"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
)

// restFor is how long a freed number is not given out, so that an id that
// someone still has in mind or in a script never means another session.
const restFor = time.Hour

// Memory is what the coordinator needs to carry on after a restart.
type Memory struct {
	Selected string
	Seats    []Seat
}

// Seat is a session's hold on its id.
type Seat struct {
	Key      session.Key
	Provider string
	Number   int
	Arrived  time.Time
	// Left is when the session ended, or zero while it is listed.
	Left      time.Time
	Attention attention.Memory
	// Said is its one-off report, if one is in force.
	Said session.Claim
	// Ending is set if the session stayed listed after its process had exited.
	Ending Ending
	// Name and Muted are what the person has set.
	Name  string
	Muted bool
}

// ID returns the session's id, such as "claude-1".
func (s Seat) ID() string { return s.Provider + "-" + strconv.Itoa(s.Number) }

// seat returns the session's earlier seat, or else the lowest free number.
func (t *table) seat(key session.Key, provider string, now time.Time) (_ Seat, known bool) {
	if i := slices.IndexFunc(t.resting, func(s Seat) bool { return s.Key == key && s.Provider == provider }); i >= 0 {
		s := t.resting[i]
		t.resting = slices.Delete(t.resting, i, i+1)
		s.Left = time.Time{}
		return s, true
	}
	t.resting = slices.DeleteFunc(t.resting, func(s Seat) bool { return now.Sub(s.Left) >= restFor })
	taken := map[int]bool{}
	for _, s := range t.seats() {
		if s.Provider == provider {
			taken[s.Number] = true
		}
	}
	number := 1
	for taken[number] {
		number++
	}
	return Seat{Key: key, Provider: provider, Number: number, Arrived: now}, false
}

// seats lists the seats of listed sessions, then the resting ones.
func (t *table) seats() []Seat {
	seats := make([]Seat, 0, len(t.rows)+len(t.resting))
	for _, r := range t.rows {
		seats = append(seats, r.remembered())
	}
	return append(seats, t.resting...)
}
