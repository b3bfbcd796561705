package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/app/doctor"
	"agentdeck/app/integration"
	"agentdeck/app/paths"
	"agentdeck/app/self"
	"agentdeck/core/session"
	"agentdeck/providers/catalog"
)

func integrationCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "integration",
		Short: "Add or remove the optional hook or plugin through which a CLI says more",
		Example: `  agentdeck integration status
  agentdeck integration install PROVIDER`,
		Args: subcommandsOnly,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		changeCommand("install", "Show the change to a CLI's settings, and make it", integration.Target.Install),
		changeCommand("uninstall", "Put a CLI's settings back as they were", integration.Target.Uninstall),
		integrationStatusCommand(),
	)
	return cmd
}

// takeSurvey reads the rules and the config, and adds the homes of the agents that are running.
func takeSurvey(ctx context.Context, configFlag string) (s doctor.Patient, err error) {
	if s.Paths, err = paths.Find(); err != nil {
		return s, err
	}
	file, err := configFile(s.Paths, configFlag)
	if err != nil {
		return s, err
	}
	s.Catalog, s.RulesErr = catalog.Load(s.Paths.Rules())
	settings, configErr := file.Load(s.Catalog.Check)
	s.ConfigFile, s.ConfigErr, s.Homes = file.Path, configErr, settings.Discovery(s.Catalog, s.Paths.Home).Homes
	s.Grants, s.Hosts, s.Push = settings.Grants, settings.Hosts, settings.Push

	s.Status, s.StatusErr = client.Status(ctx, new(target))
	s.Stopped = errors.Is(s.StatusErr, client.ErrNotRunning)
	for _, x := range s.Status.Sessions {
		if x.Home != "" && x.Host == session.Local {
			s.Homes[x.Provider] = append(s.Homes[x.Provider], x.Home)
		}
	}
	s.Program, err = self.Path()
	return s, err
}

// targetFlags gives cmd the flags that choose among homes, and returns how it finds the targets of the named CLIs, or of all.
func targetFlags(cmd *cobra.Command) func(names []string) ([]integration.Target, error) {
	var h host
	h.flags(cmd)
	home := cmd.Flags().String("home", "", "only the CLI's folder `DIR`, in place of all that are known")
	return func(names []string) (targets []integration.Target, err error) {
		s, err := takeSurvey(cmd.Context(), h.config)
		if err = errors.Join(err, s.ConfigErr); err != nil {
			return nil, err
		}
		offered := slices.DeleteFunc(s.Catalog.Names(), func(name string) bool { return s.Targets(name) == nil })
		switch {
		case len(names) == 0 && *home != "":
			return nil, errors.New("--home needs a provider")
		case len(names) == 0:
			for _, name := range offered {
				targets = append(targets, s.Targets(name)...)
			}
			return targets, nil
		case s.Catalog.Check(names[0]) != nil:
			return nil, fmt.Errorf("unknown provider %q; use one of %s", names[0], strings.Join(offered, ", "))
		case !slices.Contains(offered, names[0]):
			return nil, fmt.Errorf("%s needs no integration; there is one for %s", names[0], strings.Join(offered, ", "))
		case *home == "":
			return s.Targets(names[0]), nil
		}
		dir, err := filepath.Abs(*home)
		return s.TargetsIn(names[0], []string{dir}), err
	}
}

func changeCommand(verb, short string, plan func(integration.Target) (integration.Change, error)) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " PROVIDER", Short: short, Args: arguments(1, 1)}
	find, confirm := targetFlags(cmd), confirmFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		targets, failed := find(args)
		for _, t := range targets { // trouble in one home holds up no other
			change, err := plan(t)
			if err == nil {
				err = makeChange(cmd.OutOrStdout(), verb, change, confirm)
			}
			failed = errors.Join(failed, err)
		}
		return failed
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
	err := c.Apply()
	if err == nil {
		fmt.Fprintf(w, "%s: %sed.\n", c.Path, verb)
	}
	return err
}

func integrationStatusCommand() *cobra.Command {
	var c target
	cmd := &cobra.Command{Use: "status [PROVIDER]", Short: "Say whether each integration is missing, never heard from, or working", Args: arguments(0, 1)}
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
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
		return c.print(cmd, statuses, func(w io.Writer) {
			for _, s := range statuses {
				fmt.Fprintf(w, "%s (%s): %s\n", s.Provider, s.File, s.Detail)
			}
		})
	}
	return cmd
}
