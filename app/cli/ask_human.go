package cli

import (
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/core/session"
)

func askHumanCommand() *cobra.Command {
	var c target
	cmd := c.jsonFlags(&cobra.Command{
		Use:   "ask-human QUESTION OPTION OPTION…",
		Short: "Put a multiple-choice question in the inbox, and wait for the answer",
		Long: `Put a multiple-choice question in the inbox, wait, and print the option that was picked.
Notifications and the deck say only NEEDS INPUT, without the question's text.
If QUESTION is -, it is read from standard input.`,
		Example: `  agentdeck ask-human "Which database should the tests use?" SQLite Postgres
  agentdeck ask-human --timeout 5m --json "Deploy now?" --option Yes --option "Not today"`,
		Args: arguments(1, math.MaxInt),
	})
	options := cmd.Flags().StringArray("option", nil, "add `TEXT` as one more option")
	timeout := cmd.Flags().Duration("timeout", session.QuestionWait, "give up after `TIME`, at most 24h")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		text, err := readArgument(cmd, args[0], "question")
		if err != nil {
			return err
		}
		q := session.Question{Text: text, Options: append(args[1:], *options...), Timeout: *timeout}
		reply, err := client.AskHuman(cmd.Context(), &c, q)
		if err != nil {
			return err
		}
		return c.print(cmd, reply, func(w io.Writer) {
			fmt.Fprintln(w, reply.Label)
			if !reply.Human {
				fmt.Fprintf(cmd.ErrOrStderr(), "That was picked by %s, not by the person.\n", reply.By)
			}
		})
	}
	return cmd
}
