package opencode

import (
	"cmp"
	"iter"
	"math"

	"github.com/tidwall/gjson"
)

// A goal that is given during a turn names a session that has no title yet. If it is then withdrawn and cleared, it leaves
// only a gap in the numbers of that turn's events. What the turn's messages do not account for tells how the title came.
const (
	// titleEvents are the usage of the model's request for a title, and the rename.
	titleEvents = 2
	// goalEvents are the rename, the goal's arrival in the inbox, and its withdrawal.
	goalEvents = 3
)

const (
	lineQuery2 = ancestry2 + `
SELECT id FROM line JOIN session_v2 USING (id) ORDER BY time_created`
	// turnQuery2 gives the messages after a number, up to the end of their turn. It leaves out what a fork has copied.
	turnQuery2 = `
SELECT seq, type, iif(type = 'assistant', data, '{}') FROM session_message
WHERE session_id = ?1 AND seq > ?2
	AND seq <= ifnull((SELECT min(seq) FROM session_message WHERE session_id = ?1 AND seq > ?2 AND type = 'idle' AND time_created >= ?3), ?4)
	AND time_created >= ?3
ORDER BY seq`
	// titleUsageQuery2 says whether a session has paid for more than its messages, which is the request for its title.
	titleUsageQuery2 = `
SELECT tokens_output > (SELECT total(data ->> '$.tokens.output') FROM session_message WHERE session_id = ?1 AND type != 'user')
FROM session_v2 WHERE id = ?1`
	ownStartQuery2 = `SELECT iif(fork_session_id IS NULL, 0, time_created) FROM session_v2 WHERE id = ?`
)

// withdrawn2 reports whether a goal that has left no text may have named a session, or one that it was forked from.
func withdrawn2(d *database, id string) bool {
	var (
		member string
		line   []string
	)
	d.each(lineQuery2, []any{id}, []any{&member}, func() { line = append(line, member) })
	for _, member := range line {
		for unexplained := range unexplainedEvents(d, member) {
			if unexplained >= goalEvents {
				return true
			}
			if unexplained == titleEvents && paidForTitle(d, member) { // from then on, no goal names it
				return false
			}
		}
	}
	return false
}

func paidForTitle(d *database, id string) (paid bool) {
	d.each(titleUsageQuery2, []any{id}, []any{&paid}, nil)
	return paid
}

// unexplainedEvents yields, for each turn of a session, how many of its events no message accounts for.
func unexplainedEvents(d *database, id string) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		var since, after int64
		d.each(ownStartQuery2, []any{id}, []any{&since}, nil)
		for {
			t := readTurnEvents(d, id, after, since)
			if t.first == 0 || !yield(t.unexplained(d, id)) || t.end == 0 {
				return
			}
			after = t.end
		}
	}
}

// turnEvents counts the events of one turn.
type turnEvents struct {
	// first is the number of its prompt, and end that of its end, or 0 while it runs.
	first, end int64
	explained  int64
}

func readTurnEvents(d *database, id string, after, since int64) (t turnEvents) {
	var (
		seq        int64
		kind, data string
	)
	d.each(turnQuery2, []any{id, after, since, math.MaxInt64}, []any{&seq, &kind, &data}, func() {
		isPrompt := kind == "user" || kind == "synthetic"
		switch {
		case t.first == 0 && !isPrompt && kind != "assistant" && kind != "idle": // such as a change of model between turns
		case t.first == 0 && kind != "idle":
			t.first = seq
			t.explained = eventsOf(kind, data)
		case kind == "idle":
			t.first = cmp.Or(t.first, seq)
			t.end = seq
		case isPrompt: // it arrived in the inbox during this turn too
			t.explained += 2
		default:
			t.explained += eventsOf(kind, data)
		}
	})
	return t
}

func (t turnEvents) unexplained(d *database, id string) int64 {
	end := t.end
	if end == 0 && d.hasTable("event_sequence") {
		d.each(`SELECT seq + 1 FROM event_sequence WHERE aggregate_id = ?`, []any{id}, []any{&end}, nil)
	}
	return end - t.first - t.explained
}

// toolEvents has how many events a call has taken, by its status.
var toolEvents = map[string]int64{"running": 3, "completed": 4, "error": 4}

// eventsOf returns how many events a message has taken so far. Each part takes one to start, and a text one more to be stored.
func eventsOf(kind, data string) int64 {
	if kind != "assistant" {
		return 1
	}
	step := gjson.Parse(data)
	events := 1 + countTrue(step.Get("time.streamed").Exists()) + countTrue(step.Get("time.completed").Exists())
	for _, part := range step.Get("content").ForEach {
		stored := part.Get("text").Str != "" || part.Get("time.completed").Exists()
		events += max(1+countTrue(stored), toolEvents[part.Get("state.status").Str])
	}
	return events
}

func countTrue(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
