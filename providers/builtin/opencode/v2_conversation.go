package opencode

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

// conversation2 is a session of OpenCode 2, along with those of its subagents.
type conversation2 struct {
	id, dir, project string
	title            title2
	// threads are the sessions, its own first. It is empty if the conversation is gone, or is a subagent's.
	threads []*thread2
	// opened is when the process took it up.
	opened time.Time
}

// thread2 is one session. Its newest message may still change, so that is read again each time.
type thread2 struct {
	id      string
	created millis
	// total is the session's own figure, which has the request for its title, and what a rewind has deleted.
	total spending
	// settled has the messages up to seq, and latest the newest one too.
	seq             int64
	settled, latest summary
	// edits are those of the settled messages, and newEdits those of the newest.
	edits, newEdits provider.Edits

	judge turn.Judge
	// waiting is the start of a call that was found, out of sight, to wait for approval.
	waiting millis
}

// summary is what a session's messages add up to.
type summary struct {
	log   turn.Log
	spent spending
	// least is the input of the smallest reply.
	least   int64
	model   string
	context int64
	updated millis
	// tool is the open call that is most likely to wait for the person, and called is when it was made.
	tool   string
	called millis
}

const treeQuery2 = `
WITH RECURSIVE tree(id) AS (
	SELECT id FROM session_v2 WHERE id = ? AND parent_id IS NULL
	UNION SELECT session_v2.id FROM session_v2 JOIN tree ON parent_id = tree.id)
SELECT id, ifnull(title, ''), directory, project_id, time_created,
	cost, tokens_input + tokens_cache_read + tokens_cache_write, tokens_cache_read, tokens_output + tokens_reasoning
FROM tree CROSS JOIN session_v2 USING (id) ORDER BY parent_id IS NOT NULL, time_created`

func (c *conversation2) read(d *database) {
	known := map[string]*thread2{}
	for _, t := range c.threads {
		known[t.id] = t
	}
	var (
		id, title, dir, project string
		ownTitle                string
		created                 millis
		total                   spending
		threads                 []*thread2
	)
	row := append([]any{&id, &title, &dir, &project, &created}, total.columns()...)
	d.each(treeQuery2, []any{c.id}, row, func() {
		if id == c.id {
			ownTitle = title
			c.dir = dir
			c.project = project
		}
		t := cmp.Or(known[id], &thread2{id: id, created: created})
		t.total = total
		threads = append(threads, t)
	})
	if d.err != nil {
		return
	}
	c.threads = threads
	for _, t := range threads {
		t.read(d, c.dir)
	}
	c.title.update(d, c.id, ownTitle)
}

// messageQuery2 leaves out what a fork has copied, which is older than the fork. A prompt's text is not read.
const messageQuery2 = `
SELECT seq, type, time_created, time_updated, iif(type = 'user', '{}', data) FROM session_message
WHERE session_id = ?1 AND seq > ?2 AND type IN ('user', 'assistant', 'compaction', 'idle')
	AND time_created >= (SELECT iif(fork_session_id IS NULL, 0, time_created) FROM session_v2 WHERE id = ?1)
ORDER BY seq`

func (t *thread2) read(d *database, dir string) {
	var (
		seq              int64
		kind, data       string
		created, updated millis
	)
	t.latest = t.settled
	t.newEdits = provider.Edits{}
	previous := t.seq
	d.each(messageQuery2, []any{t.id, t.seq}, []any{&seq, &kind, &created, &updated, &data}, func() {
		t.settle(previous)
		message := gjson.Parse(data)
		t.latest.add(kind, created, message)
		t.latest.updated = max(t.latest.updated, updated)
		countEdits2(&t.newEdits, dir, message)
		previous = seq
	})
	ended := t.latest.log.Begun() && !t.latest.log.Open()
	if ended && undoPending(d, "session_v2", t.id) {
		t.latest.log.Copied(t.latest.log.Last())
		t.settle(previous)
	}
}

// settle keeps what the messages up to seq added, even if a rewind deletes them.
func (t *thread2) settle(seq int64) {
	t.edits.Merge(&t.newEdits)
	t.newEdits = provider.Edits{}
	t.settled = t.latest
	t.seq = seq
}

// spent leaves out the request for the title, as version 1 does. Where the messages lack a whole
// reply or more, a rewind has deleted some before they were read, and only the session's total is whole.
func (t *thread2) spent() spending {
	read := t.latest.spent
	unread := t.total.tokens.Input - read.tokens.Input
	if t.latest.least == 0 || unread < t.latest.least {
		return read
	}
	return t.total
}

func (s *summary) add(kind string, created millis, message gjson.Result) {
	used := tokensOf(message.Get("tokens"))
	s.spent = s.spent.plus(spending{tokens: used, cost: message.Get("cost").Num})
	s.tool = ""
	s.called = 0
	at := created.time()
	switch kind {
	case "user":
		s.log.Begin(turn.Prompt, at)
	case "compaction":
		s.log.Begin(turn.Compaction, at)
		if message.Get("status").Str == "completed" {
			s.context = 0
		}
	case "idle":
		s.end(message, at)
	case "assistant":
		s.log.Work(at)
		s.context = cmp.Or(used.Input+used.Output, s.context)
		if used.Input > 0 {
			s.least = min(cmp.Or(s.least, used.Input), used.Input)
		}
		s.addReply(message)
	}
}

// end takes the message that ends a turn.
func (s *summary) end(message gjson.Result, at time.Time) {
	switch message.Get("outcome").Str {
	case "succeeded":
		s.log.End(turn.Finished, at)
	case "failed":
		s.log.Fail(failureOf2(message.Get("error")), at)
	default:
		s.log.End(turn.Interrupted, at)
	}
}

func (s *summary) addReply(message gjson.Result) {
	s.model = strings.Clone(message.Get("model.id").Str)
	completed := millis(message.Get("time.completed").Int())
	switch {
	case message.Get("error.type").Str == "aborted": // after a denial, no other message says that the turn is over
		s.log.End(turn.Interrupted, cmp.Or(completed.time(), s.log.Last()))
	case message.Get("retry").Exists():
		s.log.Retry(s.log.Last())
	case completed != 0:
		s.log.Touch(completed.time())
	default:
		for _, call := range message.Get(`content.#(state.status=="running")#`).ForEach {
			name := call.Get("name").Str
			if s.tool == "" || name == questionTool {
				s.tool = strings.Clone(name)
				s.called = millis(call.Get("time.created").Int())
			}
		}
	}
}

func countEdits2(edits *provider.Edits, dir string, message gjson.Result) {
	for _, call := range message.Get(`content.#(state.status=="completed")#`).ForEach {
		state := call.Get("state")
		switch call.Get("name").Str {
		case "edit", "patch":
			for _, f := range state.Get("metadata.files").ForEach {
				edits.Add(dir, strings.Clone(f.Get("file").Str), int(f.Get("additions").Int()), int(f.Get("deletions").Int()))
			}
		case "write":
			removed := provider.Unknown
			if strings.HasPrefix(state.Get("content.0.text").Str, "Created file") {
				removed = 0
			}
			edits.Add(dir, strings.Clone(state.Get("input.path").Str), provider.CountLines(state.Get("input.content").Str), removed)
		}
	}
}

func (c *conversation2) facts() session.Facts {
	own := &c.threads[0].latest
	f := session.Facts{Title: c.title.proved, Model: own.model, Conversation: c.id}
	f.Basis.Since = c.threads[0].created.time()
	var (
		spent spending
		edits provider.Edits
	)
	for _, t := range c.threads {
		spent = spent.plus(t.spent())
		edits.Merge(&t.edits)
		edits.Merge(&t.newEdits)
		f.Recorded = provider.Latest(f.Recorded, t.latest.updated.time())
	}
	f.Changes = edits.Changes()
	if spent.tokens != (session.Tokens{}) {
		f.Tokens = &spent.tokens
	}
	if spent.cost > 0 { // a model with no price costs 0
		f.CostUSD = &spent.cost
	}
	if own.context > 0 {
		f.Context = &session.Context{Used: own.context}
	}
	return f
}
