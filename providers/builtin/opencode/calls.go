package opencode

import (
	"context"

	"agentdeck/providers/provider"
)

// callQueries list, for each version's tables, the calls of a session and its subagents that run or have
// failed: whether it is a subagent's, the tool, whether it runs, and its error.
var callQueries = []string{`
WITH RECURSIVE tree(id) AS (VALUES (?1) UNION SELECT session.id FROM session JOIN tree ON parent_id = tree.id)
SELECT tree.id != ?1, part.data ->> 'tool', part.data ->> '$.state.status' = 'running', ifnull(part.data ->> '$.state.error', '')
FROM tree CROSS JOIN message ON message.session_id = tree.id CROSS JOIN part ON message_id = message.id
WHERE part.data ->> 'type' = 'tool' AND part.data ->> '$.state.status' IN ('running', 'error')`, `
WITH RECURSIVE tree(id) AS (VALUES (?1) UNION SELECT session_v2.id FROM session_v2 JOIN tree ON parent_id = tree.id)
SELECT tree.id != ?1, value ->> 'name', value ->> '$.state.status' = 'running', coalesce(value ->> '$.state.error.message', value ->> '$.state.error', '')
FROM tree CROSS JOIN session_message ON session_id = tree.id CROSS JOIN json_each(data, '$.content')
WHERE session_message.type = 'assistant' AND value ->> '$.state.status' IN ('running', 'error')`,
}

// ReadCalls implements [provider.CallReader].
func (s *stream) ReadCalls(ctx context.Context, site provider.Site) (calls provider.Calls) {
	if s.stored.id == "" {
		return calls
	}
	var (
		subagent, running bool
		tool, failure     string
	)
	count := func() {
		if running && !subagent {
			calls.Running = tool
		}
		if subagent && rejected(failure) {
			calls.Refused++
		}
	}
	for _, query := range callQueries {
		// It fails where the database lacks that version's tables.
		_ = read(ctx, taskDatabase(site), func(d *database) {
			d.each(query, []any{s.stored.id}, []any{&subagent, &tool, &running, &failure}, count)
		})
	}
	return calls
}
