// Package claude follows Claude Code. Its status file says whether a turn is
// under way or blocked; its transcript adds the tool, how the turn ended, and the numbers.
package claude

import (
	_ "embed"

	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

//go:embed rules.toml
var ruleFile []byte

type cli struct{ rules *rules.Set }

// New returns the provider for Claude Code.
func New() provider.Provider { return cli{rules: rules.MustParse(ruleFile)} }

func (c cli) Rules() *rules.Set { return c.rules }
