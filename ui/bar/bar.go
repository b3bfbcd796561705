// Package bar writes the status as one line for a status bar.
package bar

import (
	"encoding/json"
	"fmt"
	"html"
	"strings"

	"agentdeck/core/session"
	"agentdeck/ui/text"
)

// Format returns the line for a snapshot. It holds no time, so it changes only with a state.
type Format func(*session.Snapshot) string

// Named returns a format by its name.
func Named(name string) (Format, error) {
	switch name {
	case "line":
		return line, nil
	case "tmux":
		return tmux, nil
	case "waybar":
		return waybar, nil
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
	alert := firstAlert(s)
	first = alert.Session + " " + s.Find(alert.Session).AlertLabel(alert.Kind)
	if len(waiting) > 1 {
		first += fmt.Sprint(" +", len(waiting)-1)
	}
	if rest != "" {
		rest = " · " + rest
	}
	return first, rest
}

// firstAlert is the alert that agentdeck focus goes to, which passes over muted sessions.
func firstAlert(s *session.Snapshot) session.Alert {
	waiting := s.Waiting()
	for _, alert := range waiting {
		agent := s.Find(alert.Session)
		if agent != nil && !agent.Muted {
			return alert
		}
	}
	return waiting[0]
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
	return "#[fg=black,bg=" + tmuxColour(firstAlert(s).Kind) + ",bold] " + strings.ReplaceAll(first, "#", "##") + " #[default]" + rest
}

func tmuxColour(kind session.State) string {
	switch kind {
	case session.Done:
		return "green"
	case session.Error:
		return "red"
	}
	return "yellow"
}

// waybarModule is what Waybar reads from a custom module.
type waybarModule struct {
	Text    string        `json:"text"`
	Tooltip string        `json:"tooltip"`
	Class   session.State `json:"class"`
	Alt     session.State `json:"alt"`
}

// waybar escapes its text, which Waybar reads as markup.
func waybar(s *session.Snapshot) string {
	rows := make([]string, len(s.Sessions))
	for i, agent := range s.Sessions {
		rows[i] = strings.TrimSuffix(agent.ID+" · "+agent.Label()+" · "+agent.Title, " · ")
	}
	module := waybarModule{
		Text:    html.EscapeString(line(s)),
		Tooltip: html.EscapeString(strings.Join(rows, "\n")),
		Class:   text.State(s),
		Alt:     text.State(s),
	}
	data, _ := json.Marshal(module) // plain data
	return string(data)
}
