package remote

import (
	"time"

	"agentdeck/core/coordinator"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

// sanitizeChoices bounds what a host offers to New and Resume, and makes all but its paths safe to show.
func (l *link) sanitizeChoices(far session.Choices) session.Choices {
	const maxName = 120
	name := func(text string) string { return session.Printable(text, maxName) }
	c := session.Choices{Host: l.host.Name, Auto: far.Auto}
	for _, s := range firstItems(far.Starters) {
		c.Starters = append(c.Starters, session.Starter{Name: name(s.Name), Label: name(s.Label), Profile: s.Profile, Resumes: s.Resumes})
	}
	for _, dir := range firstItems(far.Dirs) {
		c.Dirs = append(c.Dirs, coordinator.HostPath(dir))
	}
	for _, p := range firstItems(far.Past) {
		age := max(0, time.Since(p.At.Add(-l.ahead)))
		c.Past = append(c.Past, session.Past{
			ID: name(p.ID), Provider: name(p.Provider), Profile: name(p.Profile), Title: name(p.Title),
			Dir: coordinator.HostPath(p.Dir), At: time.Now().Add(-age),
		})
	}
	return c
}

// sanitizePeek makes what a host shows safe to draw. It cuts none of the text, all of which must be seen before an answer.
func sanitizePeek(far session.Peek) session.Peek {
	p := session.Peek{
		Text: session.PrintableLines(far.Text), Question: far.Question, Held: far.Held, Top: max(0, far.Top),
		Fingerprint:   session.Printable(far.Fingerprint, coordinator.MaxMessage),
		Refusal:       session.Printable(far.Refusal, coordinator.MaxMessage),
		RefusalDetail: session.PrintableMessage(far.RefusalDetail, coordinator.MaxMessage),
	}
	for _, option := range firstItems(far.Options) {
		p.Options = append(p.Options, sanitizeOption(option))
	}
	return p
}

func sanitizeOption(far session.Option) session.Option {
	return session.Option{
		Label: session.Printable(far.Label, coordinator.MaxMessage), Rule: session.PrintableLines(far.Rule),
		Typed: far.Typed, Unavailable: far.Unavailable,
	}
}

// refusedBy returns a host's error, safe to show.
func refusedBy(host string, err error) error {
	return message.New("host_refused", "{host}: {cause}", host, session.PrintableMessage(message.Of(err), coordinator.MaxMessage))
}

// firstItems returns as much of a host's list as is taken.
func firstItems[T any](list []T) []T {
	const maxItems = 100
	return list[:min(len(list), maxItems)]
}
