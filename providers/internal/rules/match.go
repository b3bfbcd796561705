package rules

import (
	"regexp"
	"slices"
	"strings"

	"agentdeck/core/session"
)

// ReadScreen returns the claim that a capture of the pane supports, without a time.
func (s *Set) ReadScreen(capture string) session.Claim {
	var lines []string
	for line := range strings.Lines(s.Prompt.bordersOnly(capture)) {
		if line = strings.TrimRight(line, " \t\r\n\u00a0"); line != "" {
			lines = append(lines, line)
		}
	}
	return first(session.Screen, s.Screen, func(r *Rule) string {
		return strings.Join(lines[max(0, len(lines)-r.Lines):], "\n")
	})
}

// ReadTitle returns the claim that the pane's title supports, without a time.
func (s *Set) ReadTitle(title string) session.Claim {
	return first(session.OSC, s.Title, func(*Rule) string { return title })
}

func first(source session.Source, rules []Rule, textFor func(*Rule) string) session.Claim {
	for i := range rules {
		if r := &rules[i]; r.matches(textFor(r)) {
			return session.Claim{Source: source, States: r.State, Why: "rule " + r.Name}
		}
	}
	return session.Claim{Source: source}
}

func (r *Rule) matches(text string) bool {
	found := func(p *regexp.Regexp) bool { return p.MatchString(text) }
	missing := func(p *regexp.Regexp) bool { return !found(p) }
	return !slices.ContainsFunc(r.All, missing) && !slices.ContainsFunc(r.None, found)
}
