package builtin

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"agentdeck/providers/rules"
)

// [rules.MustParse] passes over a misspelled key, so each shipped file is held to a user's checks here.
func TestShippedRuleFilesHaveNoMistakes(t *testing.T) {
	ofPackages, _ := filepath.Glob("*/rules.toml")
	alone, _ := filepath.Glob("rulefiles/*.toml")
	files := slices.Concat(ofPackages, alone)
	if want := len(All()) + len(RuleFiles()); len(files) != want {
		t.Fatalf("found %d rule files for %d CLIs", len(files), want)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := rules.Parse(file, data); err != nil {
			t.Error(err)
		}
	}
}
