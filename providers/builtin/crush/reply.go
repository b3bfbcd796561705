package crush

import (
	"context"
	"database/sql"
	"errors"

	"agentdeck/providers/builtin/sqlite"
	"agentdeck/providers/provider"
)

// Reply implements [provider.Replier]. The question itself may be what first shows which conversation is the agent's.
func (cli) Reply(ctx context.Context, a provider.Agent, q provider.Question) (provider.Reply, error) {
	db, err := sqlite.OpenReadOnly(databasePath(a))
	if err != nil {
		return provider.Reply{}, err
	}
	defer db.Close()
	var id string
	var row int64
	err = db.QueryRowContext(ctx, `SELECT session_id, rowid FROM messages WHERE role = 'user' AND created_at >= ? AND instr(parts, ?)
		ORDER BY rowid LIMIT 1`, q.Asked.Unix()-1, q.Mark).Scan(&id, &row)
	if errors.Is(err, sql.ErrNoRows) {
		return provider.Reply{}, nil
	}
	if err != nil {
		return provider.Reply{}, err
	}
	x := provider.Exchange{Mark: q.Mark}
	err = messagesAfter(ctx, db, id, row-1, func(m record) {
		switch {
		case m.role == "user":
			x.Prompt(m.part("text").Get("text").Str)
		case m.summary:
		case m.role == "assistant" && m.part("finish").Get("reason").Str == "end_turn":
			x.Say("", m.part("text").Get("text").Str)
		default:
			x.Discard()
		}
	})
	return x.Reply, err
}
