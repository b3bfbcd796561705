package rules

import (
	"slices"
	"strings"

	"agentdeck/core/session"
)

// Reading is what a CLI's rules make of its pane. The claims have no time.
type Reading struct {
	Screen, Title session.Claim
	// Shaped is set if the screen shows a dialog that may be a menu: one that only its shape gives away, or whose rule says so.
	Shaped bool
	// Command is set if the person is typing a slash command, or has a known menu open.
	Command bool
	// Draft is set if the input box holds text.
	Draft bool
	// Away is set if the CLI shows neither its input box nor anything else that a rule knows.
	Away bool
}

// Read applies the rules to a capture of the pane and to its title.
func (s *Set) Read(capture, title string) Reading {
	rule := first(s.Screen, s.lastLines(capture))
	r := Reading{Screen: rule.claim(session.Screen), Title: s.ReadTitle(title)}
	running := session.SetOf(session.Running)
	if r.Screen.States == running && r.Title.States.Within(session.Blocked) {
		// A dialog would take the place of what shows a turn at work, so the title only guesses.
		r.Title.States = running
	}
	if r.Screen.States.Within(session.Blocked) {
		r.Shaped = rule.MayBeMenu
		return r
	}
	if s.showsMenu(capture) {
		r.Command = true
		return r
	}
	if r.Screen.States == 0 && s.ShowsDialog(capture) {
		r.Screen.States = session.SetOf(session.NeedsInput)
		r.Screen.Why = "dialog shape"
		r.Shaped = true
		return r
	}
	draft, found := s.Prompt.draft(capture)
	r.Command = strings.HasPrefix(draft, "/")
	r.Draft = found && draft != ""
	r.Away = !found && s.Prompt != nil && r.Screen.States == 0
	return r
}

// ReadScreen returns the claim that a capture of the pane supports, without a time.
func (s *Set) ReadScreen(capture string) session.Claim { return s.Read(capture, "").Screen }

// ReadTitle returns the claim that the pane's title supports, without a time.
func (s *Set) ReadTitle(title string) session.Claim {
	return first(s.Title, func(*Rule) string { return title }).claim(session.OSC)
}

func (s *Set) showsMenu(capture string) bool {
	return len(s.Menu) > 0 && first(s.Menu, s.lastLines(capture)) != nil
}

// lastLines returns a function that gives each rule as many of the screen's lines as it wants, with none blank.
func (s *Set) lastLines(capture string) func(*Rule) string {
	var lines []string
	for line := range strings.Lines(s.Prompt.bordersOnly(capture)) {
		line = strings.TrimRight(line, " \t\r\n\u00a0")
		if line != "" {
			lines = append(lines, line)
		}
	}
	return func(r *Rule) string { return strings.Join(lines[max(0, len(lines)-r.Lines):], "\n") }
}

// first returns the first rule that matches, or nil.
func first(rules []Rule, textFor func(*Rule) string) *Rule {
	for i := range rules {
		r := &rules[i]
		if r.matches(textFor(r)) {
			return r
		}
	}
	return nil
}

// claim returns what the rule says. A nil rule says nothing.
func (r *Rule) claim(source session.Source) session.Claim {
	if r == nil {
		return session.Claim{Source: source}
	}
	return session.Claim{Source: source, States: r.State, Failure: r.Reason, Retrying: r.Retrying, Why: "rule " + r.Name}
}

func (r *Rule) matches(text string) bool {
	missing := func(p *Pattern) bool { return !p.MatchString(text) }
	return !slices.ContainsFunc(r.All, missing) && !matchesAny(r.None, text)
}
