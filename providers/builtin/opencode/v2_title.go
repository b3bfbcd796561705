package opencode

import (
	"strings"

	"agentdeck/providers/provider"
)

// ancestry2 gives a session, and each that it was forked from.
const ancestry2 = `
WITH RECURSIVE line(id) AS (VALUES (?) UNION SELECT fork_session_id FROM session_v2 JOIN line USING (id))`

// OpenCode copies titles from the first prompt, and from a goal, which names a session that has no title yet.
const (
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
	// waitingGoalQuery2 gives the goals whose messages wait for the turn under way.
	waitingGoalQuery2 = ancestry2 + `
SELECT coalesce(payload ->> 'description', payload ->> 'text', '') FROM line JOIN session_inbox ON session_id = line.id
WHERE payload ->> '$.metadata.source' = 'goal'`
)

// An undo deletes messages, and leaves only a gap in the numbers of the session's events. A prompt is
// about the fifth event after the session's start or a turn's end, and at least the twelfth if a turn is missing there.
// A reply takes any number of events, but a prompt that was typed ahead follows it at once.
const (
	gapQuery2 = ancestry2 + `
SELECT count(*) FROM (
	SELECT type, seq - ifnull(lag(seq) OVER earlier, iif(fork_session_id IS NULL, 0, seq)) AS events,
		ifnull(lag(type) OVER earlier, 'idle') AS follows, session_message.time_created - lag(session_message.time_updated) OVER earlier AS pause
	FROM line JOIN session_v2 USING (id) JOIN session_message ON session_id = line.id
	WINDOW earlier AS (PARTITION BY session_id ORDER BY seq))
WHERE events > 10 AND (follows = 'idle' OR type = 'user' AND pause > 3000)`
	// lastGapQuery2 finds the gap before the next prompt is stored, which takes two events more.
	lastGapQuery2 = ancestry2 + `
SELECT count(*) FROM line JOIN event_sequence ON aggregate_id = line.id JOIN session_message ON session_id = line.id
WHERE session_message.seq = (SELECT max(seq) FROM session_message WHERE session_id = line.id)
	AND type = 'idle' AND event_sequence.seq - session_message.seq > 8`
)

// title2 follows a session's title. What was seen of it may prove more than the database does later.
type title2 struct {
	// text is as OpenCode has it, and proved the same once it is known to be no prompt.
	text, proved string
	// copied is set once text was found in a prompt or a goal, which may be deleted afterwards.
	copied bool
	// renamed is set if text took the place of another title, as no copy does.
	renamed bool
}

// update takes the title that the session has now.
func (t *title2) update(d *database, id, text string) {
	if strings.HasPrefix(text, "New session - ") { // the placeholder that version 1 wrote
		text = ""
	}
	if text != t.text {
		*t = title2{text: text, renamed: t.text != ""}
	}
	if t.proved == text || t.copied {
		return
	}
	check := provider.NameCheck{Text: forkSuffix().ReplaceAllString(text, "")}
	var prompt string
	compare := func() { check.Compare(prompt) }
	d.each(titleSourceQuery2, []any{id}, []any{&prompt}, compare)
	for table, query := range map[string]string{"kv": goalQuery2, "session_inbox": waitingGoalQuery2} {
		if d.hasTable(table) {
			d.each(query, []any{id}, []any{&prompt}, compare)
		}
	}
	t.copied = check.Copied()
	complete := t.renamed || !undone2(d, id) && !withdrawn2(d, id)
	t.proved = provider.Title(provider.Name{Text: text, Origin: check.Name(complete && d.err == nil).Origin})
}

// undone2 reports whether messages may have been deleted from a session, or from one that it was forked from.
func undone2(d *database, id string) bool {
	var between, atEnd int
	d.each(gapQuery2, []any{id}, []any{&between}, nil)
	if d.hasTable("event_sequence") {
		d.each(lastGapQuery2, []any{id}, []any{&atEnd}, nil)
	}
	return between+atEnd > 0
}
