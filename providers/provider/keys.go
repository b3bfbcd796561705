package provider

import (
	"os"
	"strings"

	"agentdeck/core/bom"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// Rebinder is a provider whose CLI lets the user change its keys.
type Rebinder interface {
	// Bindings reads the user's settings. Those that cannot be read change nothing.
	Bindings(a Agent) Bindings
}

// Bindings has the keys that the user has given to two actions, each named by [KeyName].
// An action that is nil has its usual key, and one that is empty has none.
type Bindings struct{ Submit, Interrupt []string }

var keyNames = strings.NewReplacer(
	"control+", "C-", "ctrl+", "C-", "ctrl-", "C-",
	"option+", "M-", "opt+", "M-", "meta+", "M-", "alt+", "M-", "alt-", "M-",
	"return", "Enter", "enter", "Enter", "escape", "Escape", "esc", "Escape",
)

// KeyName returns tmux's name for a key such as "ctrl+y". For one that tmux cannot send, the name means nothing.
func KeyName(key string) string { return keyNames.Replace(strings.ToLower(strings.TrimSpace(key))) }

// KeyNames returns the names of the keys in a setting, which is one key or a list. It is nil only if that is not set.
func KeyNames(setting gjson.Result) []string {
	if !setting.Exists() {
		return nil
	}
	names := []string{}
	for _, key := range setting.Array() {
		names = append(names, KeyName(key.Str))
	}
	return names
}

// ReadJSON returns a file of settings, which may have comments. One that is missing or broken has nothing.
func ReadJSON(path string) gjson.Result {
	data, err := os.ReadFile(path)
	if err != nil {
		return gjson.Result{}
	}
	data, err = hujson.Standardize(append(bom.Decode(data), '\n')) // a last comment needs its line end
	if err != nil {
		return gjson.Result{}
	}
	return gjson.ParseBytes(data)
}
