package follow

import (
	"context"

	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// CLI is a [provider.Provider]. A CLI's own type embeds it, and adds its abilities.
type CLI struct {
	rules *rules.Set
	watch func(*Process) provider.Look
	peers provider.Peers[peer]
}

// Process is an agent that is being watched.
type Process struct {
	provider.Agent
	Rules *rules.Set

	post  func(session.Update)
	peers *provider.Peers[peer]
	// changed is notified when another process in its folder has news.
	changed wake.Signal
}

// NewCLI returns the provider for a built-in rule file. watch is called once for each process, and ends in [Process.Follow].
func NewCLI(ruleFile []byte, watch func(*Process) provider.Look) *CLI {
	return &CLI{rules: rules.MustParse(ruleFile), watch: watch}
}

// Rules implements [provider.Provider].
func (c *CLI) Rules() *rules.Set { return c.rules }

// Watch implements [provider.Provider].
func (c *CLI) Watch(ctx context.Context, a provider.Agent, post func(session.Update)) error {
	p := c.newProcess(a, post)
	defer c.peers.Leave(p.changed)
	return provider.Loop(ctx, a.Files, c.watch(p))
}

// Look returns what [CLI.Watch] calls in its loop, for a test that has a clock of its own.
func (c *CLI) Look(a provider.Agent, post func(session.Update)) provider.Look {
	return c.watch(c.newProcess(a, post))
}

func (c *CLI) newProcess(a provider.Agent, post func(session.Update)) *Process {
	return &Process{Agent: a, Rules: c.rules, post: post, peers: &c.peers, changed: wake.NewSignal()}
}
