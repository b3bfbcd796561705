// Package builtin lists the CLIs that AgentDeck knows without a rule file. Each has a package below it.
package builtin

import (
	"agentdeck/providers/builtin/claude"
	"agentdeck/providers/builtin/codebuddy"
	"agentdeck/providers/builtin/codex"
	"agentdeck/providers/builtin/copilot"
	"agentdeck/providers/builtin/gemini"
	"agentdeck/providers/builtin/opencode"
	"agentdeck/providers/builtin/pi"
	"agentdeck/providers/provider"
)

// All returns a provider for each CLI.
func All() []provider.Provider {
	return []provider.Provider{
		claude.New(),
		codex.New(),
		copilot.New(),
		opencode.New(),
		pi.New(),
		gemini.New(),
		codebuddy.New(),
	}
}
