package crush

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/provider"
)

// conversation is one row of sessions, and its messages.
type conversation struct {
	id      string
	db      func() *sql.DB
	process provider.Agent
	// settled has folded the messages up to the row last, which will not change again.
	settled fold
	last    int64
	edits   provider.Edits
	judge   turn.Judge
	// name is the title that was last checked, with the origin that was found.
	name provider.Name
}

// record is one row of messages.
type record struct {
	row         int64
	role, model string
	created     int64 // in Unix seconds, as are all its times
	summary     bool
	parts       gjson.Result
}

// part returns the data of its first part of a kind.
func (m record) part(kind string) gjson.Result { return m.parts.Get(`#(type=="` + kind + `").data`) }

// messagesAfter calls take with each message of a conversation that follows a row.
func messagesAfter(ctx context.Context, db *sql.DB, id string, row int64, take func(record)) error {
	rows, err := db.QueryContext(ctx, `SELECT rowid, role, ifnull(model, ''), created_at, is_summary_message, parts
		FROM messages WHERE session_id = ? AND rowid > ? ORDER BY rowid`, id, row)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var m record
		var parts string
		if err := rows.Scan(&m.row, &m.role, &m.model, &m.created, &m.summary, &parts); err != nil {
			return err
		}
		m.parts = gjson.Parse(parts)
		take(m)
	}
	return rows.Err()
}

// Read implements [follow.Conversation].
func (c *conversation) Read(ctx context.Context, opened, now time.Time) (r follow.Reading, _ error) {
	f, err := c.foldMessages(ctx)
	if err != nil {
		return r, err
	}
	known := turn.Context{Opened: opened.Truncate(time.Second), Step: f.step(), ShowsWork: c.process.ShowsWork()}
	r.Verdict = c.judge.Decide(&f.turn, known, now)
	r.Facts = session.Facts{
		Conversation: c.id, Model: f.model, Changes: c.edits.Changes(), Recorded: f.recorded, Basis: session.Basis{Since: f.first},
	}
	err = c.readSession(ctx, &r.Facts)
	return r, err
}

// foldMessages returns what all messages say. A reply's row changes until it is finished,
// so that and the results of its calls are folded into a copy, and read again next time.
func (c *conversation) foldMessages(ctx context.Context) (fold, error) {
	var open []record
	err := messagesAfter(ctx, c.db(), c.id, c.last, func(m record) {
		if m.role != "tool" { // an open reply's process was killed
			c.settle(open...)
			open = nil
		}
		unfinished := m.role == "assistant" && !m.part("finish").Exists()
		if unfinished || len(open) > 0 {
			open = append(open, m)
		} else {
			c.settle(m)
		}
	})
	f := c.settled
	f.calls = slices.Clone(f.calls)
	for _, m := range open {
		f.take(m)
	}
	return f, err
}

func (c *conversation) settle(messages ...record) {
	for _, m := range messages {
		c.settled.take(m)
		c.countEdits(m)
		c.last = m.row
	}
}

// countEdits counts a tool's result, which only its call names the file of.
func (c *conversation) countEdits(m record) {
	result := m.part("tool_result")
	counts := gjson.Parse(result.Get("metadata").Str)
	if result.Get("is_error").Bool() || !counts.Get("additions").Exists() {
		return
	}
	for _, call := range c.settled.calls {
		if call.id == result.Get("tool_call_id").Str && call.path != "" {
			c.edits.Add("", call.path, int(counts.Get("additions").Int()), int(counts.Get("removals").Int()))
		}
	}
}

// readSession adds the title and the cost. A model with no prices costs 0. The row's tokens are only the last request's.
func (c *conversation) readSession(ctx context.Context, f *session.Facts) error {
	var title string
	var cost float64
	err := c.db().QueryRowContext(ctx, `SELECT title, cost FROM sessions WHERE id = ?`, c.id).Scan(&title, &cost)
	if errors.Is(err, sql.ErrNoRows) { // the person has deleted it
		return nil
	}
	if err != nil {
		return err
	}
	if cost > 0 {
		f.CostUSD = &cost
	}
	if title != c.name.Text && c.settled.turn.Begun() {
		c.name, err = c.checkName(ctx, title)
	}
	f.Title = provider.Title(c.name)
	return err
}

// checkName proves a title's origin. It is made from the first prompt, of which a run with no terminal keeps a copy.
func (c *conversation) checkName(ctx context.Context, title string) (provider.Name, error) {
	if title == "New Session" || title == "Untitled Session" || strings.HasPrefix(title, "Non-interactive") {
		return provider.Name{Text: title}, nil
	}
	var parts string
	err := c.db().QueryRowContext(ctx, `SELECT parts FROM messages WHERE session_id = ? AND role = 'user' ORDER BY rowid LIMIT 1`, c.id).Scan(&parts)
	if err != nil {
		return provider.Name{}, err
	}
	check := provider.NameCheck{Text: title}
	check.Compare(record{parts: gjson.Parse(parts)}.part("text").Get("text").Str)
	return check.Name(true), nil
}
