// Package droid knows Factory's Droid from its documentation. Its terminal needs an account, so it has never been run.
package droid

import (
	_ "embed" // for the rules
	"path/filepath"

	"agentdeck/core/message"
	"agentdeck/providers/builtin/droid/droidhook"
	"agentdeck/providers/builtin/hooked"
	"agentdeck/providers/provider"
)

//go:embed rules.toml
var ruleFile []byte

// New returns the provider.
func New() provider.Provider {
	return hooked.New(ruleFile, func(s provider.Site) provider.Integration {
		return provider.Integration{
			Adds:  message.Phrase("running, done and the tool (unproven)"),
			Path:  filepath.Join(s.Home, "settings.json"),
			Hooks: droidhook.Table.Events.Names(),
		}
	})
}
