// Package cli is the command line, a file to a command.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// release is set by the linker in a package.
var release string

// version falls back on what Go stamps from the git tag, as in go install.
func version() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return cmp.Or(release, "0.0.0-dev")
}

// Run runs the command that args name.
func Run(ctx context.Context, args []string) error {
	cobra.EnableCommandSorting = false // the most used come first
	root := rootCommand()
	root.SetArgs(args)
	return root.ExecuteContext(ctx)
}

func rootCommand() *cobra.Command {
	root := appCommand()
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetVersionTemplate("agentdeck {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Everyday:", []*cobra.Command{statusCommand(), inboxCommand(), focusCommand(), runCommand(), newCommand(), resumeCommand()}},
		{"Controlling an agent:", []*cobra.Command{continueCommand(), queueCommand(), interruptCommand(), closeCommand(), renameCommand(), muteCommand(), unmuteCommand()}},
		{"Teamwork:", []*cobra.Command{delegateCommand(), fanCommand(), mailCommand(), askAgentCommand(), askHumanCommand(), mcpCommand()}},
		{"Starting and stopping:", []*cobra.Command{demoCommand(), launchCommand(), daemonCommand(), quitCommand()}},
		{"The deck:", []*cobra.Command{pressCommand(), frameCommand(), deviceCommand()}},
		{"Other machines:", []*cobra.Command{connectCommand(), linkCommand()}},
		{"Setting up and checking:", []*cobra.Command{doctorCommand(), explainCommand(), configCommand(), integrationCommand(), reportCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	root.AddCommand(windowCommand(), superviseCommand(), superviseTaskCommand())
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
