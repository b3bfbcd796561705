package builtin

import (
	"embed"

	"agentdeck/providers/rules"
)

//go:embed rulefiles/*.toml
var ruleFiles embed.FS

// RuleFiles returns the rules of the CLIs that have no code of their own.
func RuleFiles() []*rules.Set {
	entries, _ := ruleFiles.ReadDir("rulefiles") // it is embedded
	sets := make([]*rules.Set, len(entries))
	for i, entry := range entries {
		data, _ := ruleFiles.ReadFile("rulefiles/" + entry.Name())
		sets[i] = rules.MustParse(data)
	}
	return sets
}
