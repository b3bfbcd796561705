package opencode

const (
	// Earlier versions keep no events.
	hasEventsQuery = `SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name = 'event'`
	// undoneQuery totals the last state of each removed message that the session made itself.
	undoneQuery = `
SELECT total(info ->> 'cost'),
	ifnull(sum((info ->> '$.tokens.input') + (info ->> '$.tokens.cache.read') + (info ->> '$.tokens.cache.write')), 0),
	ifnull(sum(info ->> '$.tokens.cache.read'), 0), ifnull(sum((info ->> '$.tokens.output') + (info ->> '$.tokens.reasoning')), 0)
FROM (
	SELECT max(seq), data -> 'info' AS info FROM event
	WHERE aggregate_id = ?1 AND type = 'message.updated.1'
		AND EXISTS (SELECT 1 FROM event WHERE aggregate_id = ?1 AND type = 'message.removed.1')
		AND data ->> '$.info.id' IN (SELECT data ->> 'messageID' FROM event WHERE aggregate_id = ?1 AND type = 'message.removed.1')
	GROUP BY data ->> '$.info.id')
WHERE info ->> '$.time.created' >= ?2`
)

// undoneSoFar returns what was spent on the messages that undos have deleted. Only the session's events still tell.
func (c *conversation) undoneSoFar(d *database) spending {
	var (
		hasEvents bool
		undone    spending
	)
	d.each(hasEventsQuery, nil, []any{&hasEvents}, nil)
	if hasEvents {
		d.each(undoneQuery, []any{c.id, c.created}, []any{&undone.cost, &undone.tokens.Input, &undone.tokens.Cached, &undone.tokens.Output}, nil)
	}
	return undone
}
