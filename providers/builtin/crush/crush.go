// Package crush follows Charm's Crush. Each project has a database of messages, which names no process,
// tells of no dialog, and keeps no total of tokens.
package crush

import (
	_ "embed" // for the rules

	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/provider"
)

//go:embed rules.toml
var ruleFile []byte

type cli struct{ *follow.CLI }

// New returns the provider for Crush.
func New() provider.Provider { return cli{follow.NewCLI(ruleFile, watch)} }

// ImmediateTools implements [provider.Immediate].
func (cli) ImmediateTools() []string { return []string{"bash", "edit", "multiedit", "write"} }
