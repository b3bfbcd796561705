package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentdeck/app/mail"
	"agentdeck/core/protocol"
)

func mailCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mail",
		Short: "Leave a message in a session's box, or read your own",
		Args:  subcommandsOnly,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(mailSendCommand(), mailReadCommand())
	return cmd
}

func mailSendCommand() *cobra.Command {
	var c target
	cmd := c.jsonFlags(&cobra.Command{
		Use:   "send ID [TEXT]",
		Short: "Put a message of up to 8 KiB in a box; nothing is typed",
		Long: `Put a message of up to 8 KiB in the box of a session, or with the ID "` + mail.Human + `", of the
person. Nothing is typed, and nobody is alerted. With no TEXT, or -, it is read from
standard input. The sender is the agent that this command runs under, or else the person.`,
		Example: `  agentdeck mail send ID "the schema has changed; rebase first"
  git diff --stat | agentdeck mail send ` + mail.Human,
		Args: arguments(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := readMessage(cmd, args[1:])
			if err != nil {
				return err
			}
			receipt, err := protocol.SendMail.Call(cmd.Context(), &c, protocol.Letter{To: args[0], Text: text})
			if err != nil {
				return err
			}
			return c.print(cmd, receipt, func(w io.Writer) { fmt.Fprintln(w, receipt) })
		},
	})
	cmd.SetFlagErrorFunc(textFlagError)
	return cmd
}

// readMessage returns the text that an optional argument gives: itself, or with none or "-", standard input.
func readMessage(cmd *cobra.Command, args []string) (string, error) {
	arg := "-"
	if len(args) > 0 {
		arg = args[0]
	} else if term.IsTerminal(int(os.Stdin.Fd())) {
		return "", fmt.Errorf("usage: %s", cmd.UseLine())
	}
	text, err := readArgument(cmd, arg, "text")
	if err != nil {
		return "", err
	}
	return mail.Clean(text)
}

func mailReadCommand() *cobra.Command {
	var c target
	cmd := c.jsonFlags(&cobra.Command{
		Use:   "read [ID]",
		Short: "Print the messages in your box, and empty it",
		Long: `Print the messages in your box, oldest first and each fenced as untrusted data, and
delete them. With an ID, the person looks into that session's box, and nothing is deleted.
An agent gets as many as its CLI will show whole, and is told how many more there are.`,
		Example: `  agentdeck mail read
  agentdeck mail read --limit 1 --keep`,
		Args: arguments(0, 1),
	})
	var selection mail.Selection
	cmd.Flags().BoolVar(&selection.Keep, "keep", false, "leave the messages in the box")
	cmd.Flags().UintVar(&selection.Limit, "limit", 0, "read only the oldest `N`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		selection.Box = optional(args, 0)
		return mail.Receive(cmd.Context(), &c, selection, func(messages []protocol.Mail, more int) error {
			return printMail(cmd, messages, more, c.json)
		})
	}
	return cmd
}

// printMail fails unless all was written.
func printMail(cmd *cobra.Command, messages []protocol.Mail, more int, asJSON bool) error {
	if !asJSON {
		_, err := fmt.Fprintln(cmd.OutOrStdout(), mail.Format(messages, more))
		return err
	}
	if more > 0 {
		cmd.PrintErrf("%d more; read again.\n", more)
	}
	return json.NewEncoder(cmd.OutOrStdout()).Encode(messages)
}
