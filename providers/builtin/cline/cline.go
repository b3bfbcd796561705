// Package cline follows the Cline CLI. A conversation has a manifest, with its status and totals, and a file
// of messages. A hub that all terminals share may write both, so only the CLI's log can name the process.
package cline

import (
	_ "embed" // for the rules

	"agentdeck/providers/builtin/follow"
	"agentdeck/providers/provider"
)

//go:embed rules.toml
var ruleFile []byte

type cli struct{ *follow.CLI }

// New returns the provider for Cline.
func New() provider.Provider { return cli{follow.NewCLI(ruleFile, watch)} }
