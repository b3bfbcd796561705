package protocol

import (
	"time"

	"agentdeck/core/session"
)

// Session is what is published of a [session.Session], which describes the fields. Other programs
// and other machines get nothing but these, and none of them may hold conversation text.
type Session struct {
	ID   string `json:"id"`
	Host string `json:"host"`
	PID  int    `json:"pid,omitempty"`

	Provider     string       `json:"provider"`
	TmuxSocket   string       `json:"tmux_socket,omitempty"`
	Pane         string       `json:"pane,omitempty"`
	Dir          string       `json:"dir,omitempty"`
	Branch       string       `json:"branch,omitempty"`
	Home         string       `json:"home,omitempty"`
	Mode         session.Mode `json:"mode,omitempty"`
	App          session.App  `json:"app,omitempty"`
	Task         string       `json:"task,omitempty"`
	DelegatedBy  string       `json:"delegated_by,omitempty"`
	Suspended    bool         `json:"suspended,omitempty"`
	MayBeWaiting bool         `json:"may_be_waiting,omitempty"`
	Can          []session.Op `json:"can"`

	Title      string           `json:"title,omitempty"`
	Model      string           `json:"model,omitempty"`
	Tokens     *session.Tokens  `json:"tokens,omitempty"`
	CostUSD    *float64         `json:"cost_usd,omitempty"`
	Changes    *Changes         `json:"changes,omitempty"`
	Context    *session.Context `json:"context,omitempty"`
	Limits     []session.Limit  `json:"limits,omitempty"`
	TurnStart  time.Time        `json:"turn_start,omitzero"`
	TurnEnd    time.Time        `json:"turn_end,omitzero"`
	Background bool             `json:"background,omitempty"`
	Refusals   int              `json:"refusals,omitempty"`
	Skipped    int              `json:"skipped_records,omitempty"`

	Queued      int       `json:"queued,omitempty"`
	Waits       string    `json:"queue_waits,omitempty"`
	Unconfirmed int       `json:"unconfirmed,omitempty"`
	ContinueAt  time.Time `json:"continue_at,omitzero"`

	Name        string         `json:"name,omitempty"`
	Muted       bool           `json:"muted,omitempty"`
	State       session.State  `json:"state"`
	Reason      session.Reason `json:"reason,omitempty"`
	Retrying    bool           `json:"retrying,omitempty"`
	Activity    string         `json:"activity,omitempty"`
	Source      session.Source `json:"source"`
	Since       time.Time      `json:"since"`
	Asks        bool           `json:"asks_in_inbox,omitempty"`
	Held        bool           `json:"held_in_inbox,omitempty"`
	Unread      int            `json:"unread_mail,omitempty"`
	Snoozed     time.Time      `json:"snoozed_until,omitzero"`
	Offline     bool           `json:"offline,omitempty"`
	Ended       bool           `json:"ended,omitempty"`
	Tasks       int            `json:"tasks_running,omitempty"`
	FinishedFan string         `json:"finished_fan,omitempty"`
	Collides    []string       `json:"collides_with,omitempty"`
	QuietSince  time.Time      `json:"quiet_since,omitzero"`
	QuietRing   time.Time      `json:"quiet_ring,omitzero"`
}

// SessionOf returns what is published of s.
func SessionOf(s session.Session) Session {
	return Session{
		ID:           s.ID,
		Host:         s.Host,
		PID:          s.PID,
		Provider:     s.Provider,
		TmuxSocket:   s.TmuxSocket,
		Pane:         s.Pane,
		Dir:          s.Dir,
		Branch:       s.Branch,
		Home:         s.Home,
		Mode:         s.Mode,
		App:          s.App,
		Task:         s.Task,
		DelegatedBy:  s.DelegatedBy,
		Suspended:    s.Suspended,
		MayBeWaiting: s.MayBeWaiting,
		Can:          s.Can,
		Title:        s.Title,
		Model:        s.Model,
		Tokens:       s.Tokens,
		CostUSD:      s.CostUSD,
		Changes:      changesOf(s.Changes),
		Context:      s.Context,
		Limits:       s.Limits,
		TurnStart:    s.TurnStart,
		TurnEnd:      s.TurnEnd,
		Background:   s.Background,
		Refusals:     s.Refusals,
		Skipped:      s.Skipped,
		Queued:       s.Queued,
		Waits:        s.Waits,
		Unconfirmed:  s.Unconfirmed,
		ContinueAt:   s.ContinueAt,
		Name:         s.Name,
		Muted:        s.Muted,
		State:        s.State,
		Reason:       s.Reason,
		Retrying:     s.Retrying,
		Activity:     s.Activity,
		Source:       s.Source,
		Since:        s.Since,
		Asks:         s.Asks,
		Unread:       s.Unread,
		Held:         s.Held,
		Snoozed:      s.Snoozed,
		Offline:      s.Offline,
		Ended:        s.Ended,
		Tasks:        s.Tasks,
		FinishedFan:  s.FinishedFan,
		Collides:     s.Collides,
		QuietSince:   s.QuietSince,
		QuietRing:    s.QuietRing,
	}
}

// Domain returns the session as far as it was published.
func (s Session) Domain() session.Session {
	return session.Session{
		ID:  s.ID,
		Key: session.Key{Host: s.Host, PID: s.PID},
		Place: session.Place{
			Provider:     s.Provider,
			TmuxSocket:   s.TmuxSocket,
			Pane:         s.Pane,
			Dir:          s.Dir,
			Branch:       s.Branch,
			Home:         s.Home,
			Mode:         s.Mode,
			App:          s.App,
			Task:         s.Task,
			DelegatedBy:  s.DelegatedBy,
			Suspended:    s.Suspended,
			MayBeWaiting: s.MayBeWaiting,
			Can:          s.Can,
		},
		Facts: session.Facts{
			Title:      s.Title,
			Model:      s.Model,
			Tokens:     s.Tokens,
			CostUSD:    s.CostUSD,
			Changes:    s.Changes.domain(),
			Context:    s.Context,
			Limits:     s.Limits,
			TurnStart:  s.TurnStart,
			TurnEnd:    s.TurnEnd,
			Background: s.Background,
			Refusals:   s.Refusals,
			Skipped:    s.Skipped,
		},
		Outbox: session.Outbox{
			Queued:      s.Queued,
			Waits:       s.Waits,
			Unconfirmed: s.Unconfirmed,
			ContinueAt:  s.ContinueAt,
		},
		Name:        s.Name,
		Muted:       s.Muted,
		State:       s.State,
		Reason:      s.Reason,
		Retrying:    s.Retrying,
		Activity:    s.Activity,
		Source:      s.Source,
		Since:       s.Since,
		Asks:        s.Asks,
		Held:        s.Held,
		Unread:      s.Unread,
		Snoozed:     s.Snoozed,
		Offline:     s.Offline,
		Ended:       s.Ended,
		Tasks:       s.Tasks,
		FinishedFan: s.FinishedFan,
		Collides:    s.Collides,
		QuietSince:  s.QuietSince,
		QuietRing:   s.QuietRing,
	}
}

// Changes is what is published of [session.Changes]: the counts, and not the paths.
type Changes struct {
	Files   int  `json:"files"`
	Added   *int `json:"added,omitempty"`
	Removed *int `json:"removed,omitempty"`
}

func changesOf(c *session.Changes) *Changes {
	if c == nil {
		return nil
	}
	return &Changes{Files: c.Files, Added: c.Added, Removed: c.Removed}
}

func (c *Changes) domain() *session.Changes {
	if c == nil {
		return nil
	}
	return &session.Changes{Files: c.Files, Added: c.Added, Removed: c.Removed}
}
