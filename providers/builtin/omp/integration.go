package omp

import (
	_ "embed" // for the extension
	"path/filepath"

	"agentdeck/core/message"
	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/provider"
)

//go:embed extension.ts
var extension []byte

// Integration implements [provider.Integrator]. The CLI's files say all, so it is only for inbox.hold.
func (cli) Integration(site provider.Site) provider.Integration {
	return provider.Integration{
		Adds:      message.Phrase("approvals in the inbox, if inbox.hold names it"),
		Then:      message.Phrase("Restart the CLI."),
		Path:      filepath.Join(site.Home, "extensions", "agentdeck.ts"),
		Content:   plugin.Bundle(extension, plugin.HoldModule(site.HoldProgram)),
		Holds:     true,
		OnlyHolds: true,
	}
}
