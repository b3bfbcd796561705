package opencode

import (
	"context"

	"agentdeck/providers/provider"
)

// exchangeQuery lists the parts of the messages since a time, and whether each is no answer: a call, or of a reply that
// failed or still streams. What OpenCode adds itself is synthetic, or a summary.
const exchangeQuery = `
SELECT message.id, message.data ->> 'role' IS 'user', ifnull(part.data ->> 'text', ''),
	part.data ->> 'type' IS 'tool' OR message.data ->> '$.error.name' IS NOT NULL
		OR message.data ->> 'role' IS 'assistant' AND message.data ->> '$.time.completed' IS NULL
FROM session CROSS JOIN message ON message.session_id = session.id
	LEFT JOIN part ON message_id = message.id AND part.data ->> 'type' IN ('text', 'tool') AND part.data ->> 'synthetic' IS NOT 1
WHERE session.id = ? AND message.time_created >= ? AND message.data ->> 'summary' IS NOT 1
ORDER BY message.time_created, message.id, part.id`

// Reply implements [provider.Replier]. The mark finds the conversation, even where nothing else says whose it is.
func (c *cli) Reply(ctx context.Context, a provider.Agent, q provider.Question) (reply provider.Reply, err error) {
	since := q.Asked.UnixMilli()
	err = read(ctx, c.brand.databasePath(a), func(d *database) {
		var id string
		var updated []string
		d.each(`SELECT id FROM session WHERE parent_id IS NULL AND time_updated >= ?`, []any{since}, []any{&id}, func() {
			updated = append(updated, id)
		})
		for _, conversation := range updated {
			reply = readReply(d, conversation, q.Mark, since)
			if reply.Found {
				return
			}
		}
	})
	return reply, err
}

func readReply(d *database, conversation, mark string, since int64) provider.Reply {
	var (
		x          = provider.Exchange{Mark: mark}
		id, text   string
		user, void bool
	)
	d.each(exchangeQuery, []any{conversation, since}, []any{&id, &user, &text, &void}, func() {
		switch {
		case void:
			x.Discard()
		case !user:
			x.Say(id, text)
		case text != "":
			x.Prompt(text)
		}
	})
	return x.Reply
}
