// Package doctor says what is wrong with a set-up, and how to put it right.
package doctor

import (
	"context"
	"slices"
	"sync"

	"agentdeck/app/config"
	"agentdeck/app/integration"
	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// Level is how much a finding matters.
type Level string

// The levels. Only a fault makes doctor fail.
const (
	OK      Level = "ok"
	Note    Level = "note"    // something optional is absent
	Warning Level = "warning" // AgentDeck works, but sees or shows less
	Fault   Level = "fault"   // something that was set up does not work
)

// Finding is one line of the report.
type Finding struct {
	Check string `json:"check"`
	// Subject is the CLI, session or file, where a check has several.
	Subject string `json:"subject,omitempty"`
	Level   Level  `json:"level"`
	Detail  string `json:"detail"`
	Fix     string `json:"fix,omitempty"`
}

// Patient is what the checks examine.
type Patient struct {
	integration.Setup
	ConfigFile          string
	ConfigErr, RulesErr error
	// Stopped is set if no coordinator runs. Otherwise StatusErr says why it gave no Status, Gaps and Tasks.
	Stopped   bool
	StatusErr error
	Status    deck.Status
	// OtherVersion says so if the coordinator is not of this version.
	OtherVersion string
	Gaps         []session.Gap
	Tasks        []protocol.TaskInfo

	// Grants, Hosts and Push are as the file has them. Those in Waiting are not approved, and are not tried.
	Grants     config.Grants
	Hosts      []config.Host
	Push       map[string]config.Push
	Waiting    []protocol.ConfigChange
	WaitingErr error
	// TestPush has a test sent to each push target.
	TestPush bool
}

// Examine runs every check at once, and returns the findings in the table's order.
func Examine(ctx context.Context, p *Patient) []Finding {
	const maxText = 1000
	return gather(checks, func(c check) []Finding {
		findings := c.run(ctx, p)
		for i := range findings {
			f := &findings[i]
			f.Check, f.Detail, f.Fix = c.name, session.Printable(f.Detail, maxText), session.Printable(f.Fix, maxText)
		}
		return findings
	})
}

func gather[T any](subjects []T, examine func(T) []Finding) []Finding {
	findings := make([][]Finding, len(subjects))
	var group sync.WaitGroup
	for i, subject := range subjects {
		group.Go(func() { findings[i] = examine(subject) })
	}
	group.Wait()
	return slices.Concat(findings...)
}

func one(level Level, detail, fix string) []Finding {
	return []Finding{{Level: level, Detail: detail, Fix: fix}}
}
