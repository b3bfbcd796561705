package providers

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

// builtin is the one place, outside their own packages, that names the CLIs.
func builtin() []provider.Provider {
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

// trimmer returns what reads a CLI's hooks, or nil. It stands apart from the
// providers, whose rules a hook has no time to parse.
func trimmer(name string) provider.Trim {
	return map[string]provider.Trim{"claude": claude.Trim, "gemini": gemini.Trim, "codebuddy": codebuddy.Trim}[name]
}
