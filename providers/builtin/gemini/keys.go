package gemini

import (
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/providers/provider"
)

// Bindings implements [provider.Rebinder]. Each entry adds keys to a command, or with a minus takes them away.
// A key that also breaks the line does not submit. The key that interrupts cannot be changed.
func (*gemini) Bindings(a provider.Agent) provider.Bindings {
	const submit, newline = "input.submit", "input.newline"
	bound := map[string][]string{submit: {"Enter"}, newline: {"M-Enter", "C-j"}}
	for _, entry := range provider.ReadJSON(filepath.Join(a.Home, "keybindings.json")).Array() {
		keys := append(provider.KeyNames(entry.Get("key")), provider.KeyNames(entry.Get("keys"))...)
		command, removes := strings.CutPrefix(entry.Get("command").Str, "-")
		if removes {
			bound[command] = without(bound[command], keys)
		} else {
			bound[command] = append(bound[command], keys...)
		}
	}
	return provider.Bindings{Submit: without(bound[submit], bound[newline])}
}

func without(keys, unwanted []string) []string {
	return slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(unwanted, key) })
}
