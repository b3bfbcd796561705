package opencode

import (
	"strings"

	"agentdeck/core/lazy"
	"agentdeck/providers/provider"
)

// forkSuffix is what a fork adds to the title that it inherits.
var forkSuffix = lazy.Regexp(`( \(fork #\d+\))+$`)

// firstPromptQuery gives the first prompt of a session, and of those that have the title that it was forked from.
const firstPromptQuery = `
SELECT ifnull((SELECT group_concat(data ->> 'text', ' ') FROM part WHERE message_id = first.id AND data ->> 'type' = 'text'), '')
FROM (
	SELECT (SELECT id FROM message WHERE session_id = session.id ORDER BY time_created, id LIMIT 1) AS id
	FROM session WHERE id = ?1 OR ?2 != ?3 AND title = ?3) AS first
WHERE first.id IS NOT NULL`

// untitled reports whether the title is still OpenCode's placeholder.
func (c *conversation) untitled() bool { return strings.HasPrefix(c.title, "New session - ") }

// provedTitle returns the title unless it may be a prompt. One column holds the person's name, the
// model's, and the start of the first prompt, which "opencode run --title" uses when it is given no name.
func (c *conversation) provedTitle(d *database) string {
	if c.untitled() {
		return ""
	}
	check := provider.NameCheck{Text: forkSuffix().ReplaceAllString(c.title, "")}
	var prompt string
	d.each(firstPromptQuery, []any{c.id, c.title, check.Text}, []any{&prompt}, func() { check.Compare(prompt) })
	return provider.Title(provider.Name{Text: c.title, Origin: check.Name(d.err == nil).Origin})
}
