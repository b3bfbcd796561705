package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

func askHumanCommand() *cobra.Command {
	var c target
	cmd := c.jsonFlags(&cobra.Command{
		Use:   "ask-human QUESTION OPTION OPTION…",
		Short: "Put a multiple-choice question in the inbox, and wait for the answer",
		Long: "Put a multiple-choice question in the inbox, wait, and print the option that was picked.\n" +
			"The deck shows only NEEDS INPUT. A QUESTION of - is read from standard input.",
		Example: `  agentdeck ask-human "Which database should the tests use?" SQLite Postgres
  agentdeck ask-human --timeout 5m --json "Deploy now?" --option Yes --option "Not today"`,
		Args: func(cmd *cobra.Command, args []string) error { return arguments(1, len(args))(cmd, args) },
	})
	options := cmd.Flags().StringArray("option", nil, "offer `TEXT` too, after the options given as arguments")
	timeout := cmd.Flags().Duration("timeout", session.QuestionWait, "give up after `TIME`, at most 24h")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		text, err := readArgument(cmd, args[0], "question")
		if err != nil {
			return err
		}
		q := session.Question{Text: text, Options: append(args[1:], *options...), Timeout: *timeout}
		reply, err := c.askHuman(cmd.Context(), q)
		if err != nil {
			return err
		}
		return c.print(cmd, reply, func(w io.Writer) {
			if fmt.Fprintln(w, reply.Label); !reply.Human {
				fmt.Fprintf(cmd.ErrOrStderr(), "That was picked by %s, not by the person.\n", reply.By)
			}
		})
	}
	return cmd
}

// askHuman waits for as long as the question does, and withdraws it by hanging up.
func (c *target) askHuman(ctx context.Context, q session.Question) (reply session.Reply, err error) {
	if q, err = q.Clean(); err != nil {
		return reply, err
	}
	waiting, cancel := context.WithTimeoutCause(ctx, q.Timeout+client.StartTimeout, client.ErrFrozen)
	defer cancel()
	reply, err = protocol.AskHuman.Call(waiting, c, q)
	switch {
	case err != nil && ctx.Err() != nil:
		err = errors.New("interrupted, so the question is withdrawn")
	case errors.Is(err, client.ErrClosed):
		err = errors.New("AgentDeck stopped before the question was answered; start it, and ask again")
	}
	return reply, err
}
