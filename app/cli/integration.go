package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"agentdeck/app/config"
	"agentdeck/app/integration"
	"agentdeck/core/session"
)

func integrationCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "integration",
		Short: "Add or remove a CLI's optional hook or plugin",
		Example: `  agentdeck integration status
  agentdeck integration install PROVIDER`,
		Args: subcommandsOnly,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		changeCommand("install", "Add a CLI's hook or plugin, after showing the change", integration.Target.Install),
		changeCommand("uninstall", "Remove a CLI's hook or plugin, and restore its settings", integration.Target.Uninstall),
		integrationStatusCommand(),
	)
	return cmd
}

// targetFlags gives cmd the flags that choose among homes, and returns how it finds the targets of the CLI in its arguments, or of all.
func targetFlags(cmd *cobra.Command) func(args []string) ([]integration.Target, error) {
	var configFile string
	configFlag(cmd, &configFile)
	home := cmd.Flags().String("home", "", "use only the CLI's settings folder `DIR` (default: all that are known)")
	return func(args []string) ([]integration.Target, error) {
		if slices.Contains(args, "") { // which must not pass for every CLI
			return nil, fmt.Errorf("usage: %s", cmd.UseLine())
		}
		p, file, err := config.Locate(configFile)
		if err != nil {
			return nil, err
		}
		setup, err := integration.LoadSetup(cmd.Context(), p, file)
		if err != nil {
			return nil, err
		}
		return setup.Select(optional(args, 0), *home)
	}
}

func changeCommand(verb, short string, plan func(integration.Target) (integration.Change, error)) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " PROVIDER", Short: short, Args: arguments(1, 1)}
	find := targetFlags(cmd)
	confirm := confirmFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		targets, err := find(args)
		if err != nil {
			return err
		}
		var failures []error
		for _, t := range targets { // trouble in one home holds up no other
			change, err := plan(t)
			if err == nil {
				err = makeChange(cmd.OutOrStdout(), verb, change, confirm)
			}
			failures = append(failures, err)
		}
		return errors.Join(failures...)
	}
	return cmd
}

func makeChange(w io.Writer, verb string, c integration.Change, confirm func(string) error) error {
	if c.Empty() {
		fmt.Fprintf(w, "%s: nothing to %s.\n", c.Path, verb)
		return c.Apply()
	}
	fmt.Fprint(w, session.PrintableLines(c.Diff()))
	if verb == "install" {
		fmt.Fprintf(w, "This adds %s. %s\n", c.Adds, c.Then)
	}
	if err := confirm("Make this change?"); err != nil {
		return err
	}
	if err := c.Apply(); err != nil {
		return err
	}
	fmt.Fprintf(w, "%s: %sed.\n", c.Path, verb)
	return nil
}

func integrationStatusCommand() *cobra.Command {
	var out printer
	cmd := &cobra.Command{Use: "status [PROVIDER]", Short: "Show whether each hook or plugin is installed and working", Args: arguments(0, 1)}
	out.jsonFlag(cmd)
	find := targetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		targets, err := find(args)
		if err != nil {
			return err
		}
		statuses := make([]integration.Status, len(targets))
		for i, t := range targets {
			statuses[i] = t.Status()
		}
		return out.print(cmd, statuses, func(w io.Writer) {
			for _, s := range statuses {
				fmt.Fprintf(w, "%s (%s): %s\n", s.Provider, s.File, s.Detail)
			}
		})
	}
	return cmd
}
