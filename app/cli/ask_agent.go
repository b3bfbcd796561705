package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"agentdeck/app/ask"
	"agentdeck/core/protocol"
)

func askAgentCommand() *cobra.Command {
	var c target
	cmd := c.jsonFlags(&cobra.Command{
		Use:   "ask-agent ID [TEXT]",
		Short: "Ask an agent a question after its turn, and print the answer",
		Long: `Wait until the agent has finished its turn, send it the question, and print its answer.
If TEXT is - or is left out, the question is read from standard input.

If the agent is waiting for an approval or for input, this fails with agent_blocked.
If you cancel the command or it times out first, the question is never sent.`,
		Example: `  agentdeck ask-agent ID "which port does your test server use?"
  agentdeck ask-agent ID --timeout 2m < question.txt`,
		Args: arguments(1, 2),
	})
	cmd.SetFlagErrorFunc(textFlagError)
	timeout := cmd.Flags().Duration("timeout", ask.DefaultTimeout, "give up after `TIME`, such as 90s")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *timeout <= 0 {
			return errors.New("--timeout must be more than zero, such as 90s")
		}
		text, err := readMessage(cmd, args[1:])
		if err != nil {
			return err
		}
		answer, err := protocol.AskAgent.Call(cmd.Context(), &c, protocol.AgentQuestion{To: args[0], Text: text, Timeout: *timeout})
		if err != nil {
			return err
		}
		return c.print(cmd, answer, func(w io.Writer) { fmt.Fprintln(w, answer.Text) })
	}
	return cmd
}
