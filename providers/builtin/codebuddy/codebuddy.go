// Package codebuddy follows Tencent's CodeBuddy Code. It has been compared with the real
// program once, but has not been through the conformance suite, so where in doubt it says nothing.
package codebuddy

import (
	_ "embed" // for the rules
	"path/filepath"

	"agentdeck/core/message"
	"agentdeck/providers/builtin/codebuddy/codebuddyhook"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

//go:embed rules.toml
var ruleFile []byte

type cli struct{ rules *rules.Set }

// New returns the provider.
func New() provider.Provider { return cli{rules: rules.MustParse(ruleFile)} }

func (c cli) Rules() *rules.Set { return c.rules }

// Integration implements [provider.Integrator].
func (cli) Integration(s provider.Site) provider.Integration {
	return provider.Integration{
		Adds:  message.Phrase("approvals, questions and errors (unverified)"),
		Then:  message.Phrase("Restart CodeBuddy, and accept the new hooks in /hooks; it ignores them until then."),
		Path:  filepath.Join(s.Home, "settings.json"),
		Hooks: codebuddyhook.Events.Names(),
	}
}
