// Package pi follows the pi coding agent. Its transcript gives the state and numbers, but names
// no process, so one is matched by time and folder. The optional extension says which it is.
package pi

import (
	"bytes"
	"cmp"
	"context"
	_ "embed" // for the rules and the extension
	"encoding/json"
	"path/filepath"

	"agentdeck/core/message"
	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
	"agentdeck/providers/tail"
)

var (
	//go:embed rules.toml
	ruleFile []byte
	//go:embed extension.ts
	extension []byte
	//go:embed delegate.ts
	delegation []byte
	//go:embed viewer.ts
	viewer []byte
	//go:embed confirm.ts
	confirmation []byte
)

type cli struct {
	rules *rules.Set
	peers provider.Peers[peer]
}

// New returns the provider for pi.
func New() provider.Provider { return &cli{rules: rules.MustParse(ruleFile)} }

func (c *cli) Rules() *rules.Set { return c.rules }

// Integration implements [provider.Integrator].
func (*cli) Integration(site provider.Site) provider.Integration {
	const bare = "agentdeck"
	program, _ := json.Marshal(cmp.Or(site.Program, bare)) // a string always encodes
	tools := bytes.Replace(delegation, []byte(`program = "`+bare+`"`), append([]byte("program = "), program...), 1)
	return provider.Integration{
		Adds:    message.Phrase("the exact conversation, context size, control with no keystrokes, and tools to delegate"),
		Then:    message.Phrase("Restart pi, or run /reload in it."),
		Path:    filepath.Join(site.Home, "extensions", "agentdeck.ts"),
		Content: plugin.Bundle(extension, viewer, tools, plugin.HoldModule(site.HoldProgram), confirmation),
		Holds:   true,
	}
}

// Find implements [provider.Finder], for agents that have the extension.
func (c *cli) Find(ctx context.Context, home string, files *tail.Watcher, found func([]provider.Found)) error {
	return plugin.Find(ctx, c.rules, home, files, func(args []string) bool { return c.rules.Process.Match(args) != rules.NoMatch }, found)
}

// Send implements [provider.Channel].
func (*cli) Send(ctx context.Context, a provider.Agent, conversation, text string) error {
	return plugin.Execute(ctx, a, plugin.Command{Op: plugin.Send, Conversation: conversation, Text: text})
}

// Interrupt implements [provider.Channel].
func (*cli) Interrupt(ctx context.Context, a provider.Agent, conversation string) error {
	return plugin.Execute(ctx, a, plugin.Command{Op: plugin.Interrupt, Conversation: conversation})
}

// ImmediateTools implements [provider.Immediate].
func (*cli) ImmediateTools() []string { return []string{"bash", "edit", "write"} }
