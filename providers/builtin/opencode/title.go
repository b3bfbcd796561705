package opencode

import (
	"strings"

	"agentdeck/core/lazy"
	"agentdeck/providers/provider"
)

// forkSuffix is what a fork adds to the title that it inherits.
var forkSuffix = lazy.Regexp(`( \(fork #\d+\))+$`)

// titleSources gives a session, and those that have the title that it was forked from.
// "opencode run" forbids the sessions that it makes to enter plan mode. The outer row stands in for a column that early versions lack.
const titleSources = `
WITH source AS (
	SELECT session.id, (SELECT (SELECT ifnull(instr(permission, 'plan_enter'), 0) > 0 FROM session AS own WHERE own.id = session.id)
		FROM (SELECT NULL AS permission)) AS by_run
	FROM session WHERE id = ?1 OR ?2 != ?3 AND title = ?3)`

const (
	// firstPromptQuery gives the first prompt of each. A command that goes to a subagent has it in another field.
	firstPromptQuery = titleSources + `
SELECT by_run, ifnull((SELECT group_concat(ifnull(data ->> 'text', data ->> 'prompt'), ' ') FROM part
	WHERE message_id = first.id AND data ->> 'type' IN ('text', 'subtask')), '')
FROM (SELECT by_run, (SELECT id FROM message WHERE session_id = source.id ORDER BY time_created, id LIMIT 1) AS id FROM source) AS first
WHERE first.id IS NOT NULL`
	// undonePromptQuery gives the prompts that an undo has deleted, which only the events still hold.
	undonePromptQuery = titleSources + `
SELECT by_run, coalesce(data ->> '$.part.text', data ->> '$.part.prompt', '') FROM source JOIN event ON aggregate_id = source.id
WHERE by_run AND type = 'message.part.updated.1' AND data ->> '$.part.type' IN ('text', 'subtask') AND data ->> '$.part.time' IS NULL
	AND data ->> '$.part.messageID' NOT IN (SELECT id FROM message WHERE session_id = source.id)`
)

// untitled reports whether the title is still OpenCode's placeholder.
func (c *conversation) untitled() bool { return strings.HasPrefix(c.title, "New session - ") }

// provedTitle returns the title unless it may be a prompt. One column holds the person's name, the
// model's, and the start of the first prompt, which "opencode run --title" uses when it is given no name.
func (c *conversation) provedTitle(d *database) string {
	if c.untitled() {
		return ""
	}
	check := provider.NameCheck{Text: forkSuffix().ReplaceAllString(c.title, "")}
	var (
		byRun  bool
		prompt string
	)
	compare := func() {
		if byRun { // with --command, the title is made from the command's arguments
			check.CompareExpanded(prompt)
		} else {
			check.Compare(prompt)
		}
	}
	args := []any{c.id, c.title, check.Text}
	d.each(firstPromptQuery, args, []any{&byRun, &prompt}, compare)
	if d.hasTable("event") {
		d.each(undonePromptQuery, args, []any{&byRun, &prompt}, compare)
	}
	return provider.Title(provider.Name{Text: c.title, Origin: check.Name(d.err == nil).Origin})
}
