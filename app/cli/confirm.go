package cli

import (
	"bufio"
	"errors"
	"strings"

	"github.com/spf13/cobra"
)

var errNotConfirmed = errors.New("nothing was changed; answer y, or pass --yes")

// confirmFlag gives cmd the flag --yes, and returns how it asks the person.
func confirmFlag(cmd *cobra.Command) func(question string) error {
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask first")
	return func(question string) error {
		if *yes {
			return nil
		}
		cmd.PrintErr(question, " [y/N] ")
		answer := make(chan string, 1)
		go func() { // Ctrl-C ends the context, but not a read
			line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
			answer <- line
		}()
		var line string
		select {
		case line = <-answer:
		case <-cmd.Context().Done():
		}
		if !strings.HasSuffix(line, "\n") {
			cmd.PrintErrln()
		}
		word := strings.ToLower(strings.TrimSpace(line))
		if word != "y" && word != "yes" {
			return errNotConfirmed
		}
		return nil
	}
}
