package text

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/ui/words"
)

// Log writes a line when a session comes, goes or changes state, and when a
// problem arises, until ctx or the deck ends.
func Log(ctx context.Context, d deck.Deck, w io.Writer) error {
	var last *session.Snapshot
	for status, err := range d.Follow(ctx) {
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			return err
		}
		for _, line := range changes(last, &status.Snapshot) {
			if _, err := fmt.Fprintln(w, time.Now().Format(time.TimeOnly), line); err != nil {
				return fmt.Errorf("print a change: %w", err)
			}
		}
		last = &status.Snapshot
	}
	return nil
}

// changes returns a line for each difference from old, which is nil at the start.
func changes(old, now *session.Snapshot) []string {
	var lines []string
	if old == nil {
		old = &session.Snapshot{}
		lines = firstLines(now)
	}
	for i := range old.Sessions {
		if id := old.Sessions[i].ID; now.Find(id) == nil {
			lines = append(lines, id+" ended")
		}
	}
	for i := range now.Sessions {
		agent := &now.Sessions[i]
		was := old.Find(agent.ID)
		changed := was == nil || stateLabel(was) != stateLabel(agent) || !was.Since.Equal(agent.Since)
		if changed {
			lines = append(lines, Line(agent))
		}
	}
	for _, host := range now.Hosts {
		if !slices.ContainsFunc(old.Hosts, func(was session.Host) bool { return was.String() == host.String() }) {
			lines = append(lines, Printable(host.String()))
		}
	}
	for _, problem := range now.Problems {
		if !slices.ContainsFunc(old.Problems, problem.Equal) {
			lines = append(lines, "problem: "+Printable(problem.Text))
		}
	}
	return lines
}

func firstLines(s *session.Snapshot) []string {
	switch {
	case s.Demo:
		return []string{"demo: these agents are scripted"}
	case s.NoTmux:
		return []string{"tmux is not installed; for controls, start agents with agentdeck run"}
	case len(s.Sessions) == 0:
		return []string{"waiting for agents"}
	}
	return nil
}

func stateLabel(agent *session.Session) string {
	if !agent.QuietSince.IsZero() && !agent.MayBeWaiting {
		return "QUIET"
	}
	return agent.Label()
}

// Line describes a session, as in "agent-1 RUNNING · Bash · fix login".
func Line(agent *session.Session) string {
	return Printable(words.Join(agent.ID+" "+stateLabel(agent), agent.Activity, agent.Title))
}

// Printable returns text as one line, with nothing that a terminal would obey.
func Printable(text string) string { return session.Printable(text, len(text)) }
