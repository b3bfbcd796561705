package remote

import (
	"time"

	"agentdeck/core/coordinator"
	"agentdeck/core/session"
)

// sanitizeChoices bounds what a host offers to New and Resume, and makes all but its paths safe to show.
func (l *link) sanitizeChoices(far session.Choices) session.Choices {
	const maxItems, maxName = 100, 120
	name := func(text string) string { return session.Printable(text, maxName) }
	c := session.Choices{Host: l.host.Name, Auto: far.Auto}
	for _, s := range far.Starters[:min(len(far.Starters), maxItems)] {
		c.Starters = append(c.Starters, session.Starter{Name: name(s.Name), Label: name(s.Label), Profile: s.Profile, Resumes: s.Resumes})
	}
	for _, dir := range far.Dirs[:min(len(far.Dirs), maxItems)] {
		c.Dirs = append(c.Dirs, coordinator.HostPath(dir))
	}
	for _, p := range far.Past[:min(len(far.Past), maxItems)] {
		age := max(0, time.Since(p.At.Add(-l.ahead)))
		c.Past = append(c.Past, session.Past{
			ID: name(p.ID), Provider: name(p.Provider), Profile: name(p.Profile), Title: name(p.Title),
			Dir: coordinator.HostPath(p.Dir), At: time.Now().Add(-age),
		})
	}
	return c
}
