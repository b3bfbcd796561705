// Package cli is the command line, a file to a command. A command only parses and prints:
// what it does is a call into another package, which the window can make too.
package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentdeck/app/self"
)

// Run runs the command that args name.
func Run(ctx context.Context, args []string) error {
	cobra.EnableCommandSorting = false // the most used come first
	root := rootCommand()
	root.SetArgs(args)
	return root.ExecuteContext(ctx)
}

func rootCommand() *cobra.Command {
	root := appCommand()
	root.Version = self.Version()
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.SetVersionTemplate("agentdeck {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	groups := []struct {
		title    string
		commands []*cobra.Command
	}{
		{title: "Everyday:", commands: []*cobra.Command{
			statusCommand(), inboxCommand(), focusCommand(), runCommand(), newCommand(), resumeCommand(), todayCommand(), historyCommand(),
		}},
		{title: "Controlling an agent:", commands: []*cobra.Command{
			continueCommand(), queueCommand(), interruptCommand(), closeCommand(), renameCommand(), muteCommand(), unmuteCommand(),
		}},
		{title: "Teamwork:", commands: []*cobra.Command{
			delegateCommand(), fanCommand(), mailCommand(), askAgentCommand(), askHumanCommand(), mcpCommand(),
		}},
		{title: "Starting and stopping:", commands: []*cobra.Command{
			demoCommand(), launchCommand(), daemonCommand(), quitCommand(),
		}},
		{title: "The deck:", commands: []*cobra.Command{
			pressCommand(), frameCommand(), deviceCommand(),
		}},
		{title: "Other machines:", commands: []*cobra.Command{
			connectCommand(), linkCommand(),
		}},
		{title: "Setting up and checking:", commands: []*cobra.Command{
			setupCommand(), doctorCommand(), providersCommand(), explainCommand(), configCommand(), integrationCommand(), shellInitCommand(), reportCommand(), uninstallCommand(),
		}},
	}
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	root.AddCommand(windowCommand(), superviseCommand(), superviseTaskCommand(), holdCommand())
	return root
}

// arguments accepts from least to most arguments, and otherwise shows the usage line.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// optional returns argument i, or "" if it was left out.
func optional(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}

// subcommandsOnly refuses an argument, which must be a mistyped command.
func subcommandsOnly(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %s?", args[0], strings.Join(near, " or "))
	}
	return fmt.Errorf("unknown command %q; see %s --help", args[0], cmd.CommandPath())
}
