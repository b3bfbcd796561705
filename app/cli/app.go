package cli

import (
	"context"

	"github.com/spf13/cobra"

	"agentdeck/app/daemon"
	"agentdeck/app/desktop"
)

func appCommand() *cobra.Command {
	cmd := withApp(&host{unattended: true}, &cobra.Command{
		Use:   "agentdeck",
		Short: "See which of your coding agents needs you, and jump to it",
		Long: `AgentDeck watches the AI coding CLIs in your tmux panes and terminals, shows who
is running, who is done and who is waiting for you, and takes you there.

With no command it starts the app: the tray icon, notifications and the deck's
window, or with no display, the deck in this terminal.

An ID is a session's, as agentdeck status lists it. A PROVIDER is a CLI's name,
as agentdeck doctor lists it.`,
	})
	cmd.Args = subcommandsOnly
	return cmd
}

func demoCommand() *cobra.Command {
	return withApp(&host{demo: true}, &cobra.Command{
		Use:   "demo",
		Short: "Try the app on scripted agents",
		Long:  "Try the app on scripted agents. The demo has its own socket and store;\nother commands reach it with --demo.",
		Args:  arguments(0, 0),
	})
}

// withApp has cmd run the app.
func withApp(h *host, cmd *cobra.Command) *cobra.Command {
	h.flags(cmd)
	hidden := cmd.Flags().Bool("hidden", false, "start in the tray, with the window closed")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		o, err := h.options()
		if err != nil {
			return err
		}
		c := &target{demo: h.demo}
		t, err := beginTakeover(cmd.Context(), c, o.Paths)
		if err != nil {
			return err
		}
		go t.finish(cmd, o)
		return desktop.Run(cmd.Context(), desktop.Options{
			Paths: o.Paths, Log: o.Log, Hidden: *hidden, Demo: h.demo,
			Host: func(ctx context.Context) error { return daemon.Run(ctx, o, func() {}) },
		})
	}
	return cmd
}

func windowCommand() *cobra.Command {
	return &cobra.Command{
		Use:    desktop.WindowCommand,
		Hidden: true,
		RunE:   func(cmd *cobra.Command, _ []string) error { return desktop.RunWindow(cmd.Context()) },
	}
}
