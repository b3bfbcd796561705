package codex

import (
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"agentdeck/providers/provider"
)

// keymap is the part of config.toml that binds keys. Each action has one key, or a list.
type keymap struct {
	TUI struct {
		Keymap struct {
			Global, Composer struct{ Submit any }
			Chat             struct {
				InterruptTurn any `toml:"interrupt_turn"`
			}
		}
	}
}

// Bindings implements [provider.Rebinder]. The keys of an action replace its usual ones.
func (*codex) Bindings(a provider.Agent) provider.Bindings {
	data, err := os.ReadFile(filepath.Join(a.Home, "config.toml"))
	if err != nil {
		return provider.Bindings{}
	}
	var config keymap
	if err := toml.Unmarshal(data, &config); err != nil {
		return provider.Bindings{}
	}
	keys := config.TUI.Keymap
	b := provider.Bindings{Submit: keyNames(keys.Composer.Submit), Interrupt: keyNames(keys.Chat.InterruptTurn)}
	if b.Submit == nil {
		b.Submit = keyNames(keys.Global.Submit)
	}
	return b
}

func keyNames(setting any) []string {
	switch setting := setting.(type) {
	case string:
		return []string{provider.KeyName(setting)}
	case []any:
		names := []string{}
		for _, key := range setting {
			names = append(names, keyNames(key)...)
		}
		return names
	}
	return nil
}
