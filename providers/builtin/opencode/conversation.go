package opencode

import (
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
	d.each(treeQuery, []any{c.id}, append([]any{&id, &title, &dir, &created}, row.columns()...), func() {
		if id == c.id {
			c.title = title
			c.dir = dir
			c.created = created
		}
		c.threads = append(c.threads, thread{id: id})
		spent = spent.plus(row)
	})
	d.each(copiedQuery, []any{c.id, c.created}, append([]any{&lastCopy}, row.columns()...), nil)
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
