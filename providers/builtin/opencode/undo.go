package opencode

import "cmp"

const (
	// undoneQuery totals the last state of each removed message that the session made itself,
	// and gives the times of the last prompt and the last end among them.
	undoneQuery = `
SELECT total(info ->> 'cost'),
	ifnull(sum((info ->> '$.tokens.input') + (info ->> '$.tokens.cache.read') + (info ->> '$.tokens.cache.write')), 0),
	ifnull(sum(info ->> '$.tokens.cache.read'), 0), ifnull(sum((info ->> '$.tokens.output') + (info ->> '$.tokens.reasoning')), 0),
	ifnull(max(iif(info ->> 'role' = 'user', info ->> '$.time.created', 0)), 0), ifnull(max(info ->> '$.time.completed'), 0)
FROM (
	SELECT max(seq), data -> 'info' AS info FROM event
	WHERE aggregate_id = ?1 AND type = 'message.updated.1'
		AND EXISTS (SELECT 1 FROM event WHERE aggregate_id = ?1 AND type = 'message.removed.1')
		AND data ->> '$.info.id' IN (SELECT data ->> 'messageID' FROM event WHERE aggregate_id = ?1 AND type = 'message.removed.1')
	GROUP BY data ->> '$.info.id')
WHERE info ->> '$.time.created' >= ?2`
	keptQuery = `SELECT count(*) FROM message WHERE session_id = ? AND time_created = ?`
)

// undoPending reports whether a session in the table has turns that are undone on screen, but not yet deleted.
func undoPending(d *database, table, id string) bool {
	var pending bool
	// The outer row stands in for the column where a database lacks it.
	d.each(`SELECT (SELECT revert FROM `+table+` WHERE id = ?) IS NOT NULL FROM (SELECT NULL AS revert)`, []any{id}, []any{&pending}, nil)
	return pending
}

// notePendingUndo takes the latest turn for undone as soon as the screen shows that.
func (c *conversation) notePendingUndo(d *database) {
	if len(c.threads) == 0 || c.threads[0].completed == 0 || !undoPending(d, "session", c.id) {
		return
	}
	c.undo = undo{kept: c.threads[0].prompted, at: c.threads[0].completed}
}

// undo is the latest deletion of turns. OpenCode carries an undo out when the person next enters anything.
type undo struct {
	// kept is the time of the prompt that it left as the last, and at is when the deleted turns ended.
	kept, at millis
}

// undoneSoFar returns what was spent on the messages that undos have deleted, and where their last turn stood.
// Only the session's events still tell.
func (c *conversation) undoneSoFar(d *database) (undone spending, last thread) {
	if d.hasTable("event") { // earlier versions keep no events
		d.each(undoneQuery, []any{c.id, c.created}, append(undone.columns(), &last.prompted, &last.completed), nil)
	}
	return undone, last
}

// noticeUndo notes whether the turn that was once the latest has been deleted, with none since.
func (c *conversation) noticeUndo(d *database, once thread) {
	if len(c.threads) == 0 || c.threads[0].prompted >= once.prompted {
		return
	}
	var kept bool // as it is if the clock was only set back
	d.each(keptQuery, []any{c.id, once.prompted}, []any{&kept}, nil)
	if !kept && d.err == nil {
		c.undo = undo{kept: c.threads[0].prompted, at: max(c.undo.at, once.prompted, cmp.Or(once.completed, once.updated))}
	}
}
