package opencode

import (
	"cmp"

	"agentdeck/core/session"
	"agentdeck/core/turn"
)

// thread is where one session stands.
type thread struct {
	id       string
	prompted millis
	// The rest is of the newest reply.
	created, completed, updated millis
	finish, failure             string
	compaction, denied          bool
	context                     int64
	tool                        tool
	aside                       aside
	// reason is why the newest reply failed, if it did.
	reason session.Reason
}

// aside is the latest shell command or compaction that the person has run since the last prompt.
type aside struct {
	kind turn.Kind
	// first is when the first of them began.
	first, began, ended millis
}

// tool is the newest call that has not ended.
type tool struct {
	name    string
	started millis
	// begun is set once it has given a sign of work, so that it is past any approval.
	begun bool
}

const (
	// promptQuery gives the messages in the person's name, newest first, and whether each is a compaction or a shell command.
	promptQuery = `
SELECT time_created,
	EXISTS (SELECT 1 FROM part WHERE message_id = message.id AND data ->> 'type' = 'compaction' AND data ->> 'auto' IS 0),
	EXISTS (SELECT 1 FROM part WHERE message_id = message.id AND data ->> 'synthetic' IS 1
		AND data ->> 'text' = 'The following tool was executed by the user')
FROM message WHERE session_id = ? AND time_created < ? AND data ->> 'role' = 'user' ORDER BY time_created DESC LIMIT 1 OFFSET ?`
	asideEndQuery = `
SELECT ifnull(data ->> '$.time.completed', 0) FROM message
WHERE session_id = ? AND time_created >= ? AND time_created < ? AND data ->> 'role' = 'assistant' ORDER BY time_created DESC LIMIT 1`
	failureQuery = `SELECT ifnull(data ->> '$.error.data.statusCode', 0), data ->> '$.error.data.isRetryable' IS 1 FROM message WHERE id = ?`
	replyQuery   = `
SELECT id, time_created, time_updated, ifnull(data ->> '$.time.completed', 0), ifnull(data ->> 'finish', ''),
	ifnull(data ->> '$.error.name', ''), data ->> 'summary' IS 1, ifnull(data ->> 'modelID', ''), ifnull(data ->> '$.tokens.total', 0)
FROM message WHERE session_id = ? AND time_created < ? AND data ->> 'role' = 'assistant' ORDER BY time_created DESC, id DESC LIMIT 1`
	// previousContextQuery gives the usage of the reply before that. A reply's own arrives only at its end.
	previousContextQuery = `
SELECT ifnull(data ->> '$.tokens.total', 0)
FROM message WHERE session_id = ? AND time_created < ? AND data ->> 'role' = 'assistant' ORDER BY time_created DESC, id DESC LIMIT 1 OFFSET 1`
	toolQuery = `
SELECT ifnull(data ->> 'tool', ''), data ->> '$.state.status' IS 'running', ifnull(data ->> '$.state.time.start', 0), time_updated,
	json_type(data, '$.state.metadata.output') IS NOT NULL OR json_type(data, '$.state.metadata.filediff') IS NOT NULL,
	ifnull(data ->> '$.state.error', '') IN ('The user rejected permission to use this specific tool call.', 'The user dismissed this question')
FROM part WHERE message_id = ? AND data ->> 'type' = 'tool' ORDER BY id`
)

// lastWrittenQuery gives the time of the message that was written last.
const lastWrittenQuery = `SELECT time_created FROM message WHERE rowid = (SELECT max(rowid) FROM message WHERE session_id = ?)`

// maxDateSkew is how much older than the one before it a message can be, since a prompt is dated before its files are read.
const maxDateSkew millis = 10_000

// cutoff returns a time that only messages from before the clock was set back have reached. They would pass for the newest.
func (t *thread) cutoff(d *database) millis {
	var last millis
	d.each(lastWrittenQuery, []any{t.id}, []any{&last}, nil)
	return last + maxDateSkew
}

// readPrompts finds the last prompt, and what the person has run since.
func (t *thread) readPrompts(d *database, cutoff millis) {
	for skipped := 0; ; skipped++ {
		var (
			at                millis
			compaction, shell bool
		)
		d.each(promptQuery, []any{t.id, cutoff, skipped}, []any{&at, &compaction, &shell}, nil)
		if !compaction && !shell {
			t.prompted = at
			return
		}
		t.aside.first = at
		if skipped > 0 {
			continue
		}
		t.aside.kind = turn.Shell
		t.aside.began = at
		if compaction {
			t.aside.kind = turn.Compaction
		}
		d.each(asideEndQuery, []any{t.id, at, cutoff}, []any{&t.aside.ended}, nil)
	}
}

func (c *conversation) readThread(d *database, t *thread) {
	var reply, model string
	cutoff := t.cutoff(d)
	t.readPrompts(d, cutoff)
	before := cmp.Or(t.aside.first, cutoff)
	columns := []any{&reply, &t.created, &t.updated, &t.completed, &t.finish, &t.failure, &t.compaction, &model, &t.context}
	d.each(replyQuery, []any{t.id, before}, columns, nil)
	if t.failure != "" {
		var status int64
		var retryable bool
		d.each(failureQuery, []any{reply}, []any{&status, &retryable}, nil)
		t.reason = failureOf(t.failure, status, retryable)
	}
	if t.id == c.id {
		c.model = model
		if t.context == 0 {
			d.each(previousContextQuery, []any{t.id, before}, []any{&t.context}, nil)
		}
	}
	t.readCalls(d, reply)
}

// readCalls takes in the tool calls of the thread's newest reply.
func (t *thread) readCalls(d *database, reply string) {
	var (
		call         tool
		open, denied bool
		updated      millis
	)
	d.each(toolQuery, []any{reply}, []any{&call.name, &open, &call.started, &updated, &call.begun, &denied}, func() {
		t.updated = max(t.updated, updated)
		t.denied = t.denied || denied
		if open && t.completed == 0 && (t.tool.name == "" || t.tool.begun || call.name == questionTool) {
			t.tool = call
		}
	})
}
