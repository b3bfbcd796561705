// Package opencode follows OpenCode. One database holds the conversations of all its processes;
// the log and the pane's title say which are whose. Its server or the optional plugin, where
// there is one, says exactly what waits for the person, and takes commands.
//
// Version 2 has other tables, and a shared service that runs the turns. Its code is in the files v2_*.go.
package opencode

import (
	"context"
	_ "embed" // for the rules
	"sync"

	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/tail"
)

//go:embed rules.toml
var ruleFile []byte

// ownRules are parsed once, for OpenCode and its descendants.
var ownRules = sync.OnceValue(func() *rules.Set { return rules.MustParse(ruleFile) })

type cli struct {
	rules *rules.Set
	brand Brand
	peers provider.Peers[peer]
}

// New returns the provider for OpenCode.
func New() provider.Provider { return &versions{cli: &cli{rules: ownRules(), brand: ownBrand}} }

func (c *cli) Rules() *rules.Set { return c.rules }

// Find implements [provider.Finder], for agents that have the plugin. A one-off run has it too, and is no session.
func (c *cli) Find(ctx context.Context, home string, files *tail.Watcher, found func([]provider.Found)) error {
	return plugin.Find(ctx, c.rules, home, files, func(args []string) bool {
		return c.rules.Process.Match(args) != rules.NoMatch && (len(args) < 2 || args[1] != "run")
	}, found)
}
