package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

func queueCommand() *cobra.Command {
	var c target
	cmd := c.jsonFlags(&cobra.Command{
		Use:   "queue ID [TEXT]",
		Short: "Send an agent a prompt when its turn is over, or list its queue",
		Example: `  agentdeck queue ID "now run the tests"
  agentdeck queue ID - < prompt.txt
  agentdeck queue ID -- "- a prompt that starts with a dash"
  agentdeck queue ID --move OTHER`,
		Args: arguments(1, 2),
	})
	cmd.SetFlagErrorFunc(textFlagError)
	list := cmd.Flags().Bool("list", false, "list the queued prompts, and those that may not have arrived (the default without TEXT)")
	forget := cmd.Flags().Bool("clear", false, "empty the queue")
	to := cmd.Flags().String("move", "", "move the queued prompts to the session `OTHER`")
	cmd.MarkFlagsMutuallyExclusive("list", "clear", "move")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 2 && (*list || *forget || *to != ""):
			return errors.New("give only one of TEXT, --list, --clear and --move")
		case *to != "":
			return c.do(cmd, session.Intent{Op: session.OpMove, Target: args[0], To: *to})
		case *forget:
			return c.do(cmd, session.Intent{Op: session.OpClear, Target: args[0]})
		case len(args) == 1:
			return c.listPrompts(cmd, args[0])
		}
		text, err := readPrompt(cmd, args[1])
		if err != nil {
			return err
		}
		return c.do(cmd, session.Intent{Op: session.OpQueue, Target: args[0], Prompt: text})
	}
	return cmd
}

// readPrompt returns the prompt that an argument gives: itself, or for "-", standard input.
func readPrompt(cmd *cobra.Command, arg string) (string, error) {
	text, err := readArgument(cmd, arg, "prompt")
	if err != nil {
		return "", err
	}
	return session.CleanPrompt(text)
}

func (c *target) listPrompts(cmd *cobra.Command, id string) error {
	const shown = 200 // characters; --json has them all
	prompts, err := protocol.Prompts.Call(cmd.Context(), c, id)
	if err != nil {
		return err
	}
	return c.print(cmd, prompts, func(w io.Writer) {
		if len(prompts) == 0 {
			fmt.Fprintf(w, "Nothing is queued for %s.\n", id)
		}
		for _, p := range prompts {
			status := "queued     "
			if p.Unconfirmed {
				status = "unconfirmed"
			}
			fmt.Fprintln(w, status, p.At.Format("15:04:05"), session.Printable(p.Text, shown))
		}
	})
}
