// Package goose knows the Goose agent from its documentation. It has never been run.
package goose

import (
	_ "embed" // for the rules
	"path/filepath"

	"agentdeck/core/message"
	"agentdeck/providers/builtin/goose/goosehook"
	"agentdeck/providers/builtin/hooked"
	"agentdeck/providers/provider"
)

//go:embed rules.toml
var ruleFile []byte

// New returns the provider. Its hooks belong to a plugin, which is a folder with a manifest.
func New() provider.Provider {
	return hooked.New(ruleFile, func(s provider.Site) provider.Integration {
		plugin := filepath.Join(s.UserHome, ".agents", "plugins", "agentdeck")
		adds := message.Phrase("running, done and the tool (unproven)")
		manifest := provider.Integration{
			Adds:    adds,
			Path:    filepath.Join(plugin, "plugin.json"),
			Content: []byte(`{"name": "agentdeck", "version": "1.0.0", "description": "` + provider.Mark + `"}` + "\n"),
		}
		return provider.Integration{
			Adds:  adds,
			Path:  filepath.Join(plugin, "hooks", "hooks.json"),
			Hooks: goosehook.Table.Events.Names(),
			Also:  []provider.Integration{manifest},
		}
	})
}
