package protocol

import (
	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/prefs"
	"agentdeck/core/session"
)

// Status is what is published of a [deck.Status], which describes the fields.
type Status struct {
	Version  int       `json:"version"`
	Page     deck.Page `json:"page"`
	Selected string    `json:"selected,omitempty"`

	Sessions      []Session        `json:"sessions"`
	Alerts        []session.Alert  `json:"alerts"`
	Hosts         []session.Host   `json:"hosts,omitempty"`
	LastFocus     session.SSHFocus `json:"last_focus,omitzero"`
	NoTmux        bool             `json:"tmux_missing,omitempty"`
	AppVersion    string           `json:"app_version,omitempty"`
	Connect       string           `json:"connect,omitempty"`
	ConfigUnread  string           `json:"config_unread,omitempty"`
	Lost          int              `json:"lost_sessions,omitempty"`
	Mail          session.Mailbox  `json:"mail,omitzero"`
	Demo          bool             `json:"demo,omitempty"`
	Board         session.Board    `json:"board,omitzero"`
	Prefs         prefs.Prefs      `json:"preferences,omitzero"`
	HotkeyProblem string           `json:"hotkey_problem,omitempty"`
	Problems      []string         `json:"problems,omitempty"`
	// ProblemDetails has the code and arguments of each of Problems.
	ProblemDetails []message.Message `json:"problem_details,omitempty"`

	// Limits is worked out from the sessions, and so is not read back.
	Limits []session.AccountLimit `json:"limits,omitempty"`
}

// StatusOf returns what is published of s.
func StatusOf(s deck.Status) Status {
	return Status{
		Version:        s.Version,
		Page:           s.Page,
		Selected:       s.Selected,
		Sessions:       convertAll(s.Sessions, SessionOf),
		Alerts:         s.Alerts,
		Hosts:          s.Hosts,
		LastFocus:      s.LastFocus,
		NoTmux:         s.NoTmux,
		AppVersion:     s.AppVersion,
		Connect:        s.Connect,
		ConfigUnread:   s.ConfigUnread,
		Lost:           s.Lost,
		Mail:           s.Mail,
		Demo:           s.Demo,
		Board:          s.Board,
		Prefs:          s.Prefs,
		HotkeyProblem:  s.HotkeyProblem,
		Problems:       message.Texts(s.Problems),
		ProblemDetails: s.Problems,
		Limits:         s.Limits(),
	}
}

// Domain returns the status as far as it was published.
func (s Status) Domain() deck.Status {
	return deck.Status{
		Version:  s.Version,
		Page:     s.Page,
		Selected: s.Selected,
		Snapshot: session.Snapshot{
			Sessions:      convertAll(s.Sessions, Session.Domain),
			Alerts:        s.Alerts,
			Hosts:         s.Hosts,
			LastFocus:     s.LastFocus,
			NoTmux:        s.NoTmux,
			AppVersion:    s.AppVersion,
			Connect:       s.Connect,
			ConfigUnread:  s.ConfigUnread,
			Lost:          s.Lost,
			Mail:          s.Mail,
			Demo:          s.Demo,
			Board:         s.Board,
			Prefs:         s.Prefs,
			HotkeyProblem: s.HotkeyProblem,
			Problems:      s.problems(),
		},
	}
}

// problems takes the English alone from a version that sends no details.
func (s Status) problems() []message.Message {
	if s.ProblemDetails != nil {
		return s.ProblemDetails
	}
	return convertAll(s.Problems, message.Plain)
}

// convertAll keeps nil and empty lists apart, as JSON does.
func convertAll[A, B any](list []A, convert func(A) B) []B {
	if list == nil {
		return nil
	}
	converted := make([]B, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
