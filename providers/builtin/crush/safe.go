package crush

import (
	"cmp"
	"context"
	"path/filepath"

	"agentdeck/core/message"
	"agentdeck/providers/provider"
)

// CheckSafe implements [provider.SafeChecker]. The CLI never asks before a command that starts with a word such
// as echo or nice, whatever follows. Only a setting that takes its shell away stops that.
func (cli) CheckSafe(_ context.Context, a provider.Agent, _ string) error {
	configs := cmp.Or(a.Env["XDG_CONFIG_HOME"], filepath.Join(a.Env["HOME"], ".config"))
	global := filepath.Join(cmp.Or(a.Env["CRUSH_GLOBAL_CONFIG"], filepath.Join(configs, "crush")), "crush.json")
	for _, path := range []string{global, filepath.Join(a.Dir, "crush.json"), filepath.Join(a.Dir, ".crush.json")} {
		if provider.ReadJSON(path).Get(`options.disabled_tools.#(=="bash")`).Exists() { // the files' lists are joined
			return nil
		}
	}
	return message.New("commands_not_safe", "it runs some commands without asking, so it is not SAFE; add {setting} to {path}, or use AUTO", `"options": {"disabled_tools": ["bash"]}`, global)
}
