package coordinator

import (
	"slices"
	"strconv"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
)

// reserveFor is how long a freed number is not given out, so that an id that
// someone still has in mind or in a script never means another session.
const reserveFor = time.Hour

// Memory is what the coordinator needs to carry on after a restart.
type Memory struct {
	Selected string
	Records  []Record
}

// Record is what is stored of a session: its id, and what the person has seen of it and set.
type Record struct {
	Key      session.Key
	Provider string
	Number   int
	Arrived  time.Time
	// Left is when the session ended, or zero while it is listed.
	Left      time.Time
	Attention attention.Memory
	// Report is its one-off report, if one is in force.
	Report session.Claim
	// Ending is set if the session stayed listed after its process had exited.
	Ending Ending
	// Name and Muted are what the person has set.
	Name  string
	Muted bool
}

// ID returns the session's id, such as "claude-1".
func (r Record) ID() string { return r.Provider + "-" + strconv.Itoa(r.Number) }

// takeRecord returns the session's earlier record, or else a new one with the lowest free number.
func (t *table) takeRecord(key session.Key, provider string, now time.Time) (record Record, known bool) {
	i := slices.IndexFunc(t.reserved, func(r Record) bool { return r.Key == key && r.Provider == provider })
	if i >= 0 {
		record = t.reserved[i]
		record.Left = time.Time{}
		t.reserved = slices.Delete(t.reserved, i, i+1)
		return record, true
	}
	t.reserved = slices.DeleteFunc(t.reserved, func(r Record) bool { return now.Sub(r.Left) >= reserveFor })
	taken := map[int]bool{}
	for _, r := range t.records() {
		if r.Provider == provider {
			taken[r.Number] = true
		}
	}
	number := 1
	for taken[number] {
		number++
	}
	return Record{Key: key, Provider: provider, Number: number, Arrived: now}, false
}

// records lists the records of listed sessions, then the reserved ones.
func (t *table) records() []Record {
	records := make([]Record, 0, len(t.rows)+len(t.reserved))
	for _, r := range t.rows {
		records = append(records, r.currentRecord())
	}
	return append(records, t.reserved...)
}

// currentRecord returns the row's record, with the parts that change as it is watched.
func (r *row) currentRecord() Record {
	record := r.record
	record.Attention = r.tracker.Memory
	record.Report = session.Claim{}
	claims := r.evidence.Claims()
	if len(claims) > 0 && claims[0].Once {
		record.Report = claims[0]
	}
	return record
}
