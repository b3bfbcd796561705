// Package codex watches OpenAI's Codex CLI.
//
// Codex calls a conversation a thread, and logs each to a rollout file. A
// terminal either runs its threads itself (embedded), or hands them to a daemon
// that all terminals of one home share.
package codex

import (
	_ "embed" // for the rules
	"sync"

	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

//go:embed rules.toml
var ruleFile []byte

type codex struct {
	rules *rules.Set

	mu    sync.Mutex           // guards links
	links map[home]*daemonLink // those that somebody follows
}

// New returns the provider, which is also a [provider.Finder].
func New() provider.Provider {
	return &codex{rules: rules.MustParse(ruleFile), links: map[home]*daemonLink{}}
}

func (c *codex) Rules() *rules.Set { return c.rules }
