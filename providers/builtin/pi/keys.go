package pi

import (
	"path/filepath"

	"agentdeck/providers/provider"
)

// Bindings implements [provider.Rebinder]. The keys of an action replace its usual ones.
func (*cli) Bindings(a provider.Agent) provider.Bindings {
	file := provider.ReadJSON(filepath.Join(a.Home, "keybindings.json"))
	return provider.Bindings{
		Submit:    provider.KeyNames(file.Get(`tui\.input\.submit`)),
		Interrupt: provider.KeyNames(file.Get(`app\.interrupt`)),
	}
}
