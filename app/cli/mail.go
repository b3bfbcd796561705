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
		Short: "Leave a message for a session, or read your own messages",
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
		Short: "Leave a message for a session, or for the user",
		Long: `Leave a message of up to 8 KiB for a session. To write to the user, give the ID "` + mail.Human + `".
If TEXT is - or is left out, the message is read from standard input.

An agent is not told that it has mail, so ask it to run agentdeck mail read.
Mail to the user shows in the inbox, and sends a notification.`,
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
		Short: "Print your messages, and delete them",
		Long: `Print your messages, oldest first, and delete them. Each is marked as untrusted data.
An agent gets only as much as its CLI can show, and is told how many messages are left.

With an ID, you see that session's messages, and nothing is deleted. Agents cannot do this.`,
		Example: `  agentdeck mail read
  agentdeck mail read --limit 1 --keep`,
		Args: arguments(0, 1),
	})
	var selection mail.Selection
	cmd.Flags().BoolVar(&selection.Keep, "keep", false, "do not delete the messages")
	cmd.Flags().UintVar(&selection.Limit, "limit", 0, "read only the oldest `N` messages")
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
