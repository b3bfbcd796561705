package cli

import (
	"github.com/spf13/cobra"

	"agentdeck/app/desktop"
	"agentdeck/app/lifecycle"
)

func appCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "agentdeck",
		Short: "See which of your coding agents needs you, and jump to it",
		Long: `AgentDeck watches your AI coding agents. It shows which are working, which have
finished and which are waiting for you, and it takes you to their terminals.

With no command, it starts the app: the tray icon, notifications and the window.
If there is no display, the app is drawn in this terminal.

Words used below:
  session    one running agent, task or script
  ID         a session's id, as agentdeck status lists it
  PROVIDER   the name of an agent CLI, as agentdeck providers lists it
  turn       an agent's work on one prompt
  deck       the small display with four buttons, in the window or on a USB board`,
		Args: subcommandsOnly,
	}
	o := appFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return lifecycle.RunApp(cmd.Context(), *o) }
	return cmd
}

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try the app on simulated agents",
		Long: `Try the app on simulated agents. The demo does not touch your real agents or
your history. To use another command on the demo, add --demo to that command.`,
		Args: arguments(0, 0),
	}
	o := appFlags(cmd)
	o.Demo = true
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return lifecycle.RunApp(cmd.Context(), *o) }
	return cmd
}

func windowCommand() *cobra.Command {
	return &cobra.Command{
		Use:    desktop.WindowCommand,
		Hidden: true,
		RunE:   func(cmd *cobra.Command, _ []string) error { return desktop.RunWindow(cmd.Context()) },
	}
}
