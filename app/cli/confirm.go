package cli

import (
	"bufio"
	"errors"
	"strings"
	"sync"

	"github.com/spf13/cobra"
)

var errNotConfirmed = errors.New("nothing was changed; answer y, or pass --yes")

// confirmFlag gives cmd the flag --yes, and returns how it asks the person.
func confirmFlag(cmd *cobra.Command) func(question string) error {
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask for confirmation")
	// One reader serves all questions, since it reads ahead.
	input := sync.OnceValue(func() *bufio.Reader { return bufio.NewReader(cmd.InOrStdin()) })
	return func(question string) error {
		if *yes {
			return nil
		}
		cmd.PrintErr(question, " [y/N] ")
		answer := make(chan string, 1)
		go func() { // Ctrl-C ends the context, but not a read
			line, _ := input().ReadString('\n')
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
