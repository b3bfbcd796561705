// Package doctor says what is wrong with a set-up, and how to put it right.
package doctor

import (
	"context"
	"slices"
	"strings"
	"sync"

	"agentdeck/app/config"
	"agentdeck/app/paths"
	"agentdeck/core/message"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
)

// Level is how much a finding matters.
type Level string

// The levels. Only a fault makes doctor fail.
const (
	OK      Level = local.LevelOK
	Note    Level = local.LevelNote    // something optional is absent
	Warning Level = local.LevelWarning // AgentDeck works, but sees or shows less
	Fault   Level = local.LevelFault   // something that was set up does not work
)

// Finding is one line of the report.
type Finding struct {
	Check string `json:"check"`
	// Subject is the CLI, session or file, where a check has several.
	Subject string `json:"subject,omitempty"`
	Level   Level  `json:"level"`
	Detail  string `json:"detail"`
	Fix     string `json:"fix,omitempty"`

	// A check gives Said and Advice, which are Detail and Fix with their codes. Remedy is what the window offers for the fix.
	Said, Advice message.Message `json:"-"`
	Remedy       local.Remedy    `json:"-"`
}

// Options say what [Run] does beyond looking.
type Options struct {
	// TestPush has a test sent to each push target.
	TestPush bool
	// Frozen, if not nil, is called as soon as the coordinator proves not to answer, since the checks can take long.
	Frozen func()
}

// Run runs every check at once, and returns the findings in the order of the checks.
func Run(ctx context.Context, p paths.Paths, file config.File, o Options) ([]Finding, error) {
	const maxText = 1000
	in, err := readInputs(ctx, p, file, o)
	if err != nil {
		return nil, err
	}
	return inParallel(checks, func(c check) []Finding {
		findings := c.run(ctx, in)
		for i := range findings {
			f := &findings[i]
			f.Check = c.name
			f.Said = session.PrintableMessage(f.Said, maxText)
			f.Advice = session.PrintableMessage(f.Advice, maxText)
			f.Detail = f.Said.Text
			f.Fix = f.Advice.Text
			if f.Remedy == local.SetUpHost && f.Fix == "" { // a link's failure ends with its fix
				f.Detail, f.Fix, _ = strings.Cut(f.Detail, "; ")
			}
		}
		return findings
	}), nil
}

// inParallel checks all the subjects at once, and keeps their order.
func inParallel[T any](subjects []T, checkOne func(T) []Finding) []Finding {
	findings := make([][]Finding, len(subjects))
	var group sync.WaitGroup
	for i, subject := range subjects {
		group.Go(func() { findings[i] = checkOne(subject) })
	}
	group.Wait()
	return slices.Concat(findings...)
}

// found returns a finding that has no subject and no fix.
func found(level Level, detail error) Finding { return Finding{Level: level, Said: message.Of(detail)} }

// about gives the finding its subject.
func (f Finding) about(subject string) Finding {
	f.Subject = subject
	return f
}

// fix gives the finding its fix.
func (f Finding) fix(remedy local.Remedy, advice message.Message) Finding {
	f.Remedy = remedy
	f.Advice = advice
	return f
}

// only returns the finding as all that a check has found.
func (f Finding) only() []Finding { return []Finding{f} }
