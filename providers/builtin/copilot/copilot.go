// Package copilot follows GitHub Copilot CLI. Its log names the conversations that a
// process holds, their event logs give the state and numbers, and a flag proves work.
package copilot

import (
	_ "embed"

	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

//go:embed rules.toml
var ruleFile []byte

type cli struct{ rules *rules.Set }

// New returns the provider for GitHub Copilot CLI.
func New() provider.Provider { return cli{rules: rules.MustParse(ruleFile)} }

func (c cli) Rules() *rules.Set { return c.rules }
