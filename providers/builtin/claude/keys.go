package claude

import (
	"maps"
	"path/filepath"
	"slices"

	"agentdeck/providers/provider"
)

const submitAction, cancelAction = "chat:submit", "chat:cancel"

// Bindings implements [provider.Rebinder]. The file gives an action to each key, over the usual ones.
func (cli) Bindings(a provider.Agent) provider.Bindings {
	actions := map[string]string{"Enter": submitAction, "Escape": cancelAction}
	file := provider.ReadJSON(filepath.Join(a.Home, "keybindings.json"))
	for _, block := range file.Get(`bindings.#(context=="Chat")#.bindings`).Array() {
		for key, action := range block.Map() {
			actions[provider.KeyName(key)] = action.Str
		}
	}
	keysFor := func(action string) []string {
		keys := slices.Sorted(maps.Keys(actions))
		return slices.DeleteFunc(keys, func(key string) bool { return actions[key] != action })
	}
	return provider.Bindings{Submit: keysFor(submitAction), Interrupt: keysFor(cancelAction)}
}
