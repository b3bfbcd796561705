// Package grok follows xAI's Grok Build. A registry names the conversations that each process holds. In the
// folder of each, one log gives the turns and dialogs, another the edits and failures, and a file the tokens.
package grok

import (
	_ "embed" // for the rules

	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/provider"
)

//go:embed rules.toml
var ruleFile []byte

type cli struct{ *follow.CLI }

// New returns the provider for Grok Build.
func New() provider.Provider { return cli{follow.NewCLI(ruleFile, watch)} }
