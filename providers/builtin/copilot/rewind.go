package copilot

import (
	"context"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/builtin/sqlite"
	"agentdeck/providers/provider"
)

// rewind is the latest /rewind. It cuts turns out of the log, so only the CLI's database still has their usage.
type rewind struct {
	at time.Time
	// kept is what the log still counted then, and cut the rest of what had been spent.
	kept, cut session.Tokens
	// unread is set until cut is known.
	unread bool
}

const spentQuery = `
SELECT ifnull(sum(input_tokens), 0), ifnull(sum(cache_read_tokens), 0), ifnull(sum(output_tokens), 0)
FROM assistant_usage_events WHERE session_id = ? AND julianday(created_at) <= julianday(?)`

// read works out what was cut from a conversation.
func (r *rewind) read(ctx context.Context, database, id string) error {
	db, err := sqlite.OpenReadOnly(database)
	if err != nil {
		return err
	}
	defer db.Close()
	var spent session.Tokens
	row := db.QueryRowContext(ctx, spentQuery, id, r.at.UTC().Format(time.RFC3339Nano))
	if err := row.Scan(&spent.Input, &spent.Cached, &spent.Output); err != nil {
		return err
	}
	if spent.Input > r.kept.Input {
		r.cut = provider.Subtract(spent, r.kept)
	}
	r.unread = false
	return nil
}
