package opencode

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// Bindings implements [provider.Rebinder]. The keys of an action replace its usual ones, and a later file wins.
func (*cli) Bindings(a provider.Agent) provider.Bindings {
	env := proc.Env(a.PID, "XDG_CONFIG_HOME", "OPENCODE_TUI_CONFIG")
	folder := filepath.Join(cmp.Or(env["XDG_CONFIG_HOME"], filepath.Join(a.Env["HOME"], ".config")), "opencode")
	var b provider.Bindings
	for _, path := range []string{filepath.Join(folder, "tui.json"), filepath.Join(folder, "tui.jsonc"), env["OPENCODE_TUI_CONFIG"]} {
		keybinds := provider.ReadJSON(path).Get("keybinds")
		if setting := keybinds.Get("input_submit"); setting.Exists() {
			b.Submit = keyNames(setting)
		}
		if setting := keybinds.Get("session_interrupt"); setting.Exists() {
			b.Interrupt = keyNames(setting)
		}
	}
	// Version 2 has a file and names of its own, and moves the keys of version 1 there.
	keybinds := provider.ReadJSON(filepath.Join(folder, "cli.json")).Get("keybinds")
	if setting := keybinds.Get(`input\.submit`); setting.Exists() {
		b.Submit = keyNames(setting)
	}
	if setting := keybinds.Get(`session\.interrupt`); setting.Exists() {
		b.Interrupt = keyNames(setting)
	}
	return b
}

// keyNames reads keys parted by commas, an object that has them as its key, or a list of either.
func keyNames(setting gjson.Result) []string {
	names := []string{}
	for _, item := range setting.Array() {
		for key := range strings.SplitSeq(cmp.Or(item.Str, item.Get("key").Str), ",") {
			names = append(names, provider.KeyName(key))
		}
	}
	return names
}
