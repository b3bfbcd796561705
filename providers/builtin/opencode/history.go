package opencode

import (
	"context"
	"os"

	"agentdeck/core/session"
	"agentdeck/providers/provider"
)

const historyQuery = `
SELECT id, title, directory, time_updated FROM session
WHERE parent_id IS NULL AND time_archived IS NULL AND substr(id, 1, length(?1)) = ?1
ORDER BY time_updated DESC LIMIT ?2`

// History implements [provider.Historian].
func (c *cli) History(ctx context.Context, a provider.Agent, q provider.Query) (found []session.Past, err error) {
	_, err = os.Stat(c.brand.databasePath(a))
	if os.IsNotExist(err) {
		return nil, nil
	}
	err = read(ctx, c.brand.databasePath(a), func(d *database) {
		var row conversation
		var updated millis
		d.each(historyQuery, []any{q.Prefix, q.Limit}, []any{&row.id, &row.title, &row.dir, &updated}, func() {
			found = append(found, session.Past{ID: row.id, Title: row.title, Dir: row.dir, At: updated.time(), Headless: row.title == taskTitle})
		})
		for i := range found {
			listed := conversation{id: found[i].ID, title: found[i].Title}
			found[i].Title = listed.provedTitle(d)
		}
	})
	return found, err
}
