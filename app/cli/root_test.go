package cli

import (
	"os"
	"regexp"
	"slices"
	"testing"
)

func TestEveryCommandIsInTheManualAndNamesItsValues(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	goType := regexp.MustCompile(`--[a-z-]+ (string|duration|int)\w*  `)
	for left := slices.Clone(rootCommand().Commands()); len(left) > 0; left = left[1:] {
		cmd := left[0]
		if cmd.Hidden {
			continue
		}
		left = append(left, cmd.Commands()...)
		mention := "`" + cmd.Name() + `\b`
		if cmd.Parent().HasParent() {
			mention = "`" + cmd.Parent().Name() + ` [a-z\\|]*\b` + cmd.Name() + `\b`
		}
		if !regexp.MustCompile(mention).Match(manual) {
			t.Errorf("docs/commands.md lacks %s", cmd.CommandPath())
		}
		if flag := goType.FindString(cmd.Flags().FlagUsages()); flag != "" {
			t.Errorf("%s has %s; name the value in backquotes, as in `TIME`", cmd.CommandPath(), flag)
		}
	}
}
