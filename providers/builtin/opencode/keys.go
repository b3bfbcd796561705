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
func (c *cli) Bindings(a provider.Agent) provider.Bindings {
	fileVariable := c.brand.variable("_TUI_CONFIG")
	env := proc.Env(a.PID, "XDG_CONFIG_HOME", fileVariable)
	config := cmp.Or(env["XDG_CONFIG_HOME"], filepath.Join(a.Env["HOME"], ".config"))
	folder := proc.HostPath(a.PID, filepath.Join(config, c.brand.Name))
	var b provider.Bindings
	apply := func(path, submitName, interruptName string) {
		keybinds := provider.ReadJSON(path).Get("keybinds")
		submit := keybinds.Get(submitName)
		if submit.Exists() {
			b.Submit = keyNames(submit)
		}
		interrupt := keybinds.Get(interruptName)
		if interrupt.Exists() {
			b.Interrupt = keyNames(interrupt)
		}
	}
	for _, path := range []string{filepath.Join(folder, "tui.json"), filepath.Join(folder, "tui.jsonc"), env[fileVariable]} {
		apply(path, "input_submit", "session_interrupt")
	}
	// Version 2 has a file and names of its own, and moves the keys of version 1 there.
	apply(filepath.Join(folder, "cli.json"), `input\.submit`, `session\.interrupt`)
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
