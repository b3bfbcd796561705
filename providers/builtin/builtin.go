// Package builtin lists the CLIs that AgentDeck knows without a rule file. Each has a package below it.
package builtin

import (
	"agentdeck/providers/builtin/claude"
	"agentdeck/providers/builtin/cline"
	"agentdeck/providers/builtin/codebuddy"
	"agentdeck/providers/builtin/codex"
	"agentdeck/providers/builtin/copilot"
	"agentdeck/providers/builtin/crush"
	"agentdeck/providers/builtin/cursor"
	"agentdeck/providers/builtin/droid"
	"agentdeck/providers/builtin/gemini"
	"agentdeck/providers/builtin/goose"
	"agentdeck/providers/builtin/grok"
	"agentdeck/providers/builtin/kilo"
	"agentdeck/providers/builtin/kimi"
	"agentdeck/providers/builtin/omp"
	"agentdeck/providers/builtin/opencode"
	"agentdeck/providers/builtin/pi"
	"agentdeck/providers/builtin/qwen"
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
		grok.New(),
		kimi.New(),
		cline.New(),
		crush.New(),
		kilo.New(),
		qwen.New(),
		omp.New(),
		codebuddy.New(),
		cursor.New(),
		droid.New(),
		goose.New(),
	}
}
