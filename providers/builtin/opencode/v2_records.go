package opencode

import (
	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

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
		var title title2
		title.update(d, found[i].ID, found[i].Title)
		found[i].Title = title.proved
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
