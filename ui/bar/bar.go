// Package bar writes the status as one line for a status bar.
package bar

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"slices"
	"strings"

	"agentdeck/core/session"
	"agentdeck/ui/text"
)

// Format returns the line for a snapshot. It holds no time, so it changes only with a state.
type Format func(*session.Snapshot) string

// Named returns a format by its name.
func Named(name string) (Format, error) {
	if f := map[string]Format{"line": line, "tmux": tmux, "waybar": waybar}[name]; f != nil {
		return f, nil
	}
	return nil, fmt.Errorf("%q is not a format; use line, tmux or waybar", name)
}

// parts are who is first in line, and how the others stand.
func parts(s *session.Snapshot) (first, rest string) {
	running := 0
	for i := range s.Sessions {
		if s.Sessions[i].State == session.Running {
			running++
		}
	}
	waiting := s.Waiting()
	var others []string
	if running > 0 {
		others = append(others, fmt.Sprint(running, " running"))
	}
	if len(waiting) == 0 && running == 0 {
		return "", text.Counts(s)
	}
	rest = strings.Join(append(others, text.Offline(s)...), " · ")
	if len(waiting) == 0 {
		return "", rest
	}
	alert := lead(s)
	first = alert.Session + " " + s.Find(alert.Session).AlertLabel(alert.Kind)
	if len(waiting) > 1 {
		first += fmt.Sprint(" +", len(waiting)-1)
	}
	if rest != "" {
		rest = " · " + rest
	}
	return first, rest
}

// lead is the alert that agentdeck focus goes to, which passes over muted sessions.
func lead(s *session.Snapshot) session.Alert {
	waiting := s.Waiting()
	return waiting[max(0, slices.IndexFunc(waiting, func(a session.Alert) bool {
		agent := s.Find(a.Session)
		return agent != nil && !agent.Muted
	}))]
}

func line(s *session.Snapshot) string {
	first, rest := parts(s)
	return first + rest
}

func tmux(s *session.Snapshot) string {
	first, rest := parts(s)
	if first == "" {
		return rest
	}
	colour := cmp.Or(map[session.State]string{session.Done: "green", session.Error: "red"}[lead(s).Kind], "yellow")
	return "#[fg=black,bg=" + colour + ",bold] " + strings.ReplaceAll(first, "#", "##") + " #[default]" + rest
}

// waybar escapes its text, which Waybar reads as markup.
func waybar(s *session.Snapshot) string {
	rows := make([]string, len(s.Sessions))
	for i, agent := range s.Sessions {
		rows[i] = strings.TrimSuffix(agent.ID+" · "+agent.Label()+" · "+agent.Title, " · ")
	}
	data, _ := json.Marshal(struct { // plain data
		Text    string        `json:"text"`
		Tooltip string        `json:"tooltip"`
		Class   session.State `json:"class"`
		Alt     session.State `json:"alt"`
	}{html.EscapeString(line(s)), html.EscapeString(strings.Join(rows, "\n")), text.State(s), text.State(s)})
	return string(data)
}
