// Package cursor knows Cursor's agent from its documentation. It needs an account, so it has never been run.
package cursor

import (
	_ "embed" // for the rules
	"path/filepath"

	"agentdeck/core/message"
	"agentdeck/providers/builtin/cursor/cursorhook"
	"agentdeck/providers/builtin/hooked"
	"agentdeck/providers/provider"
)

//go:embed rules.toml
var ruleFile []byte

// New returns the provider.
func New() provider.Provider {
	return hooked.New(ruleFile, func(s provider.Site) provider.Integration {
		return provider.Integration{
			Adds:      message.Phrase("running, done and errors (unproven)"),
			Path:      filepath.Join(s.UserHome, ".cursor", "hooks.json"),
			Hooks:     cursorhook.Table.Events.Names(),
			FlatHooks: true,
		}
	})
}
