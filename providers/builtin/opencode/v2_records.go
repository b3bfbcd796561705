package opencode

import (
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

// ancestry2 gives a session, and each that it was forked from.
const ancestry2 = `
WITH RECURSIVE line(id) AS (VALUES (?) UNION SELECT fork_session_id FROM session_v2 JOIN line USING (id))`

const (
	// titleSourceQuery2 gives all that OpenCode copies titles from: the first prompt, and any goal, which names a session that has no title yet.
	titleSourceQuery2 = ancestry2 + `
SELECT prompt FROM (
	SELECT (SELECT data ->> 'text' FROM session_message WHERE session_id = line.id AND type = 'user' ORDER BY seq LIMIT 1) AS prompt FROM line
	UNION ALL
	SELECT data ->> iif(type = 'user', 'text', 'description') FROM line JOIN session_message ON session_id = line.id
	WHERE type IN ('user', 'synthetic') AND data ->> '$.metadata.source' = 'goal')
WHERE prompt IS NOT NULL`
	// goalQuery2 gives the goal that is set, which is stored before the title and so before its message.
	goalQuery2 = ancestry2 + `
SELECT ifnull(value ->> 'objective', '') FROM line JOIN kv ON key GLOB 'plugin:*:session:' || line.id`
	// firstSeqQuery2 gives the place of the first message among the events of the session that is no fork.
	firstSeqQuery2 = ancestry2 + `
SELECT ifnull((SELECT min(seq) FROM session_message WHERE session_id = line.id), 0) FROM line JOIN session_v2 USING (id)
WHERE fork_session_id IS NULL`
)

// maxFirstSeq tells whether an undo has deleted a session's first prompt, of which nothing else is left.
// A first message is the fourth or fifth event, and one after an undone turn is at least the twelfth.
const maxFirstSeq = 10

// provedTitle2 returns a session's title unless it may be a prompt, or is the placeholder that version 1 wrote.
func provedTitle2(d *database, id, title string) string {
	if title == "" || strings.HasPrefix(title, "New session - ") {
		return ""
	}
	check := provider.NameCheck{Text: forkSuffix().ReplaceAllString(title, "")}
	var prompt string
	compare := func() { check.Compare(prompt) }
	d.each(titleSourceQuery2, []any{id}, []any{&prompt}, compare)
	if d.hasTable("kv") {
		d.each(goalQuery2, []any{id}, []any{&prompt}, compare)
	}
	var firstSeq int
	d.each(firstSeqQuery2, []any{id}, []any{&firstSeq}, nil)
	complete := d.err == nil && firstSeq <= maxFirstSeq
	return provider.Title(provider.Name{Text: title, Origin: check.Name(complete).Origin})
}

// historyQuery2 leaves out tasks, whose agent exists nowhere else.
const historyQuery2 = `
SELECT id, ifnull(title, ''), directory, max(time_updated, ifnull(time_busy, 0), ifnull(time_idle, 0)) AS used FROM session_v2
WHERE parent_id IS NULL AND time_archived IS NULL AND agent IS NOT ?3 AND substr(id, 1, length(?1)) = ?1
ORDER BY used DESC LIMIT ?2`

func history2(d *database, q provider.Query) []session.Past {
	var (
		found []session.Past
		past  session.Past
		used  millis
	)
	d.each(historyQuery2, []any{q.Prefix, q.Limit, taskAgent}, []any{&past.ID, &past.Title, &past.Dir, &used}, func() {
		past.At = used.time()
		found = append(found, past)
	})
	for i := range found {
		found[i].Title = provedTitle2(d, found[i].ID, found[i].Title)
	}
	return found
}

const exchangeQuery2 = `
SELECT session_id, session_message.id, type, data FROM session_message JOIN session_v2 ON session_v2.id = session_id
WHERE session_message.time_created >= ? AND session_message.time_created >= session_v2.time_created
	AND parent_id IS NULL AND type IN ('user', 'assistant', 'idle')
ORDER BY session_id, seq`

// reply2 finds the conversation by the question's mark.
func reply2(d *database, q provider.Question) provider.Reply {
	var conversation, asked, id, kind, data string
	x := provider.Exchange{Mark: q.Mark}
	d.each(exchangeQuery2, []any{q.Asked.UnixMilli()}, []any{&conversation, &id, &kind, &data}, func() {
		if x.Found && conversation != asked {
			return
		}
		asked = conversation
		message := gjson.Parse(data)
		switch {
		case kind == "user":
			x.Prompt(message.Get("text").Str)
		case kind == "idle":
			x.End()
		case message.Get("error").Exists(), !message.Get("time.completed").Exists(), message.Get(`content.#(type=="tool")`).Exists():
			x.Discard()
		default:
			for _, text := range message.Get(`content.#(type=="text")#.text`).ForEach {
				x.Say(id, text.Str)
			}
		}
	})
	return x.Reply
}
