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
		Long: `AgentDeck watches the AI coding CLIs in your tmux panes and terminals, shows who
is running, who is done and who is waiting for you, and takes you there.

With no command it starts the app: the tray icon, notifications and the deck's
window, or with no display, the deck in this terminal.

An ID is a session's, as agentdeck status lists it. A PROVIDER is a CLI's name,
as agentdeck doctor lists it.`,
		Args: subcommandsOnly,
	}
	o := appFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return lifecycle.RunApp(cmd.Context(), *o) }
	return cmd
}

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try the app on scripted agents",
		Long:  "Try the app on scripted agents. The demo has its own socket and store;\nother commands reach it with --demo.",
		Args:  arguments(0, 0),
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
