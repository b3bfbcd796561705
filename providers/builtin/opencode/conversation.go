package opencode

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

// conversation is a session of OpenCode's, along with those of its subagents.
type conversation struct {
	id, title, dir, model string
	created               millis
	// lastCopy is the time of the newest message that it has copied from another, if it is a fork.
	lastCopy millis
	// proved is the title once it is known to be no prompt.
	proved string
	// threads are the sessions, its own first. It is empty if the conversation is gone, or is a subagent's.
	threads []thread
	// spent is what the database says was spent, and undone what undos have taken out of that.
	spent, undone spending
	undo          undo
	judge         turn.Judge

	edits provider.Edits
	// counted gives, for each thread, the time of the newest reply whose edits are in the total.
	counted map[string]millis
}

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

// spending is tokens and their cost.
type spending struct {
	tokens session.Tokens
	cost   float64
}

func (s spending) plus(other spending) spending {
	return spending{tokens: s.tokens.Add(other.tokens), cost: s.cost + other.cost}
}

func (s spending) minus(other spending) spending {
	return spending{tokens: provider.Subtract(s.tokens, other.tokens), cost: s.cost - other.cost}
}

// tool is the newest call that has not ended.
type tool struct {
	name    string
	started millis
	// begun is set once it has given a sign of work, so that it is past any approval.
	begun bool
}

const treeQuery = `
WITH RECURSIVE tree(id) AS (
	SELECT id FROM session WHERE id = ? AND parent_id IS NULL
	UNION SELECT session.id FROM session JOIN tree ON parent_id = tree.id)
SELECT id, title, directory, time_created, cost, tokens_input + tokens_cache_read + tokens_cache_write, tokens_cache_read, tokens_output + tokens_reasoning
FROM tree CROSS JOIN session USING (id) ORDER BY parent_id IS NOT NULL, time_created`

// copiedQuery totals the messages that a fork has copied. They keep their times of creation, and count in its own totals.
const copiedQuery = `
SELECT ifnull(max(time_created), 0), total(data ->> 'cost'),
	ifnull(sum((data ->> '$.tokens.input') + (data ->> '$.tokens.cache.read') + (data ->> '$.tokens.cache.write')), 0),
	ifnull(sum(data ->> '$.tokens.cache.read'), 0), ifnull(sum((data ->> '$.tokens.output') + (data ->> '$.tokens.reasoning')), 0)
FROM message WHERE session_id = ?1 AND time_created < ?2 AND time_updated >= ?2`

func (c *conversation) read(d *database) {
	var (
		id, title, dir    string
		created, lastCopy millis
		row, spent        spending
		latest, deleted   thread
	)
	if len(c.threads) > 0 {
		latest = c.threads[0]
	}
	c.threads = nil
	d.each(treeQuery, []any{c.id}, []any{&id, &title, &dir, &created, &row.cost, &row.tokens.Input, &row.tokens.Cached, &row.tokens.Output}, func() {
		if id == c.id {
			c.title = title
			c.dir = dir
			c.created = created
		}
		c.threads = append(c.threads, thread{id: id})
		spent = spent.plus(row)
	})
	d.each(copiedQuery, []any{c.id, c.created}, []any{&lastCopy, &row.cost, &row.tokens.Input, &row.tokens.Cached, &row.tokens.Output}, nil)
	if c.spent.plus(c.undone) == (spending{}) { // later undos are seen as they happen
		c.undone, deleted = c.undoneSoFar(d)
	}
	if d.err != nil {
		return
	}
	spent = spent.minus(row)
	if spent.tokens.Input < 0 { // a fork copies each reply before it adds that to its totals
		spent = spending{}
	}
	if spent.tokens.Input < c.spent.tokens.Input {
		c.undone = c.undone.plus(c.spent.minus(spent))
	}
	c.spent = spent
	c.lastCopy = lastCopy
	c.counted[c.id] = max(c.counted[c.id], lastCopy)
	if c.proved != c.title {
		c.proved = c.provedTitle(d)
	}
	for i := range c.threads {
		c.readThread(d, &c.threads[i])
		c.countEdits(d, &c.threads[i])
	}
	c.noticeUndo(d, deleted)
	c.noticeUndo(d, latest)
	c.notePendingUndo(d)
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
	// A reply's usage arrives at its end, so the one before it gives the context until then.
	replyQuery = `
SELECT id, time_created, time_updated, ifnull(data ->> '$.time.completed', 0), ifnull(data ->> 'finish', ''),
	ifnull(data ->> '$.error.name', ''), data ->> 'summary' IS 1, ifnull(data ->> 'modelID', ''), ifnull(data ->> '$.tokens.total', 0)
FROM message WHERE session_id = ? AND time_created < ? AND data ->> 'role' = 'assistant' ORDER BY time_created DESC, id DESC LIMIT 1 OFFSET ?`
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
	d.each(replyQuery, []any{t.id, before, 0}, []any{&reply, &t.created, &t.updated, &t.completed, &t.finish, &t.failure, &t.compaction, &model, &t.context}, nil)
	if t.failure != "" {
		var status int64
		var retryable bool
		d.each(failureQuery, []any{reply}, []any{&status, &retryable}, nil)
		t.reason = failureOf(t.failure, status, retryable)
	}
	if t.id == c.id {
		c.model = model
		if t.context == 0 {
			var skip any
			d.each(replyQuery, []any{t.id, before, 1}, []any{&skip, &skip, &skip, &skip, &skip, &skip, &skip, &skip, &t.context}, nil)
		}
	}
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

// The session's own summary of changes is a diff of the folder, which takes in other programs' edits.
const editQuery = `
SELECT part.data ->> 'tool', ifnull(coalesce(part.data ->> '$.state.metadata.filediff.file', part.data ->> '$.state.metadata.filepath'), ''),
	ifnull(part.data ->> '$.state.metadata.filediff.additions', -1), ifnull(part.data ->> '$.state.metadata.filediff.deletions', -1),
	ifnull(part.data ->> '$.state.input.content', ''), part.data ->> '$.state.metadata.exists' IS 0, ifnull(part.data -> '$.state.metadata.files', '')
FROM message CROSS JOIN part ON message_id = message.id
WHERE message.session_id = ? AND message.time_created > ? AND message.time_created <= ?
	AND part.data ->> 'tool' IN ('edit', 'write', 'apply_patch') AND part.data ->> '$.state.status' = 'completed'`

// countEdits adds the edits of the replies that have ended since the last reading.
func (c *conversation) countEdits(d *database, t *thread) {
	until := t.created
	if t.completed == 0 {
		until--
	}
	if until <= c.counted[t.id] {
		return
	}
	var (
		name, path, content, files string
		added, removed             int
		fresh                      bool
		edits                      provider.Edits
	)
	d.each(editQuery, []any{t.id, c.counted[t.id], until}, []any{&name, &path, &added, &removed, &content, &fresh, &files}, func() {
		if name == "write" {
			added = provider.CountLines(content)
			if fresh {
				removed = 0
			}
		}
		if path != "" {
			edits.Add(c.dir, path, added, removed)
		}
		for _, f := range gjson.Parse(files).Array() {
			edits.Add(c.dir, strings.Clone(f.Get("filePath").Str), int(f.Get("additions").Int()), int(f.Get("deletions").Int()))
		}
	})
	if d.err == nil {
		c.edits.Merge(&edits)
		c.counted[t.id] = until
	}
}

func (c *conversation) facts() session.Facts {
	own := c.threads[0]
	spent := c.spent.plus(c.undone)
	f := session.Facts{Title: c.proved, Model: c.model, Changes: c.edits.Changes(), Conversation: c.id}
	f.Basis.Since = c.created.time()
	if spent.tokens != (session.Tokens{}) {
		f.Tokens = &spent.tokens
	}
	if f.Tokens != nil && spent.cost > 0 { // a model with no price costs 0
		f.CostUSD = &spent.cost
	}
	if own.context > 0 && !own.compaction && own.aside.kind != turn.Compaction {
		f.Context = &session.Context{Used: own.context}
	}
	for _, t := range c.threads {
		f.Recorded = provider.Latest(f.Recorded, max(t.prompted, t.updated, t.aside.began, t.aside.ended).time())
	}
	return f
}
