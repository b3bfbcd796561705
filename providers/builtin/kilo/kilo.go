// Package kilo follows Kilo Code's CLI, which is OpenCode 1 under other names.
package kilo

import (
	_ "embed" // for the rules

	"agentdeck/providers/builtin/opencode"
	"agentdeck/providers/provider"
)

//go:embed rules.toml
var ruleFile []byte

// New returns the provider for Kilo.
func New() provider.Provider {
	return opencode.Descendant(ruleFile, opencode.Brand{Name: "kilo", HomeTitle: "Kilo CLI", TitlePrefix: "Kilo CLI | "})
}
