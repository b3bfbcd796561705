package cli

import (
	"regexp"
	"testing"

	"github.com/spf13/cobra"
)

// visible returns a command, unless it is hidden, and all that are below it.
func visible(cmd *cobra.Command) []*cobra.Command {
	if cmd.Hidden {
		return nil
	}
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		all = append(all, visible(sub)...)
	}
	return all
}

func TestEveryFlagNamesItsValue(t *testing.T) {
	goType := regexp.MustCompile(`--[a-z-]+ (string|duration|int)\w*  `)
	for _, cmd := range visible(rootCommand()) {
		if flag := goType.FindString(cmd.Flags().FlagUsages()); flag != "" {
			t.Errorf("%s has %s; name the value in backquotes, as in `TIME`", cmd.CommandPath(), flag)
		}
	}
}
