// Package gemini watches Google's Gemini CLI.
//
// Nothing that Gemini writes names its process, so a transcript is matched to
// one by when it was opened. Where that is in doubt, none is.
package gemini

import (
	_ "embed" // for the rules

	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

//go:embed rules.toml
var ruleFile []byte

type gemini struct {
	rules *rules.Set
	peers provider.Peers[peer]
}

// New returns the provider.
func New() provider.Provider { return &gemini{rules: rules.MustParse(ruleFile)} }

func (g *gemini) Rules() *rules.Set { return g.rules }

// ImmediateTools implements [provider.Immediate].
func (*gemini) ImmediateTools() []string {
	return []string{"run_shell_command", "write_file", "replace", "read_file"}
}
