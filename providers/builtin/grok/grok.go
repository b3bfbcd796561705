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

//go:embed safe.md
var safeAgent []byte

type cli struct{ *follow.CLI }

// New returns the provider for Grok Build.
func New() provider.Provider { return cli{follow.NewCLI(ruleFile, watch)} }

// LaunchFiles implements [provider.Launcher].
func (cli) LaunchFiles() map[string][]byte { return map[string][]byte{"grok-safe.md": safeAgent} }
