// Package kimi follows Moonshot's Kimi Code. A conversation has a log for each of its agents, which
// tells of every turn and dialog, but names no process.
package kimi

import (
	_ "embed" // for the rules

	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/provider"
)

//go:embed rules.toml
var ruleFile []byte

type cli struct{ *follow.CLI }

// New returns the provider for Kimi Code.
func New() provider.Provider { return cli{follow.NewCLI(ruleFile, watch)} }
