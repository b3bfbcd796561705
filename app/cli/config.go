package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"agentdeck/app/approval"
	"agentdeck/app/config"
	"agentdeck/app/integration"
	"agentdeck/app/paths"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

func configCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "config", Short: "Write, check or approve the settings", Args: subcommandsOnly,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(configInitCommand(), configCheckCommand(), configApplyCommand())
	return cmd
}

// configAction is what a subcommand of config does, once the file is known.
type configAction func(cmd *cobra.Command, p paths.Paths, file config.File) error

// withConfig gives cmd the flag --config, and has it call run.
func withConfig(cmd *cobra.Command, run configAction) *cobra.Command {
	name := cmd.Flags().String("config", "", "read the settings from `FILE`")
	cmd.Args = arguments(0, 0)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p, file, err := config.Locate(*name)
		if err != nil {
			return err
		}
		return run(cmd, p, file)
	}
	return cmd
}

func configInitCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "init", Short: "Write an example config file, unless you already have one"}
	return withConfig(cmd, func(cmd *cobra.Command, _ paths.Paths, file config.File) error {
		if err := file.Init(); err != nil {
			return err
		}
		_, err := fmt.Fprintln(cmd.OutOrStdout(), "Wrote", file.Path)
		return err
	})
}

func configCheckCommand() *cobra.Command {
	var out printer
	cmd := &cobra.Command{Use: "check", Short: "Look for mistakes in the config and the rule files"}
	out.jsonFlag(cmd)
	return withConfig(cmd, func(cmd *cobra.Command, p paths.Paths, file config.File) error {
		waiting, err := approval.Check(cmd.Context(), p, file)
		if err != nil {
			return err
		}
		found := struct {
			File    string   `json:"file"`
			Waiting []string `json:"waiting"`
		}{File: file.Path, Waiting: []string{}}
		for _, change := range waiting {
			found.Waiting = append(found.Waiting, change.Key)
		}
		return out.print(cmd, found, func(w io.Writer) {
			fmt.Fprintln(w, "No mistakes in", found.File)
			for _, key := range found.Waiting {
				fmt.Fprintln(w, key, "waits for agentdeck config apply")
			}
		})
	})
}

func configApplyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "apply", Short: "Approve changed settings that give agents or other programs more rights"}
	confirm := confirmFlag(cmd)
	return withConfig(cmd, func(cmd *cobra.Command, p paths.Paths, file config.File) error {
		w := cmd.OutOrStdout()
		outcome, err := approval.Apply(cmd.Context(), p, file, func(changes []protocol.ConfigChange) error {
			printChanges(w, changes)
			return confirm("Apply this?")
		})
		if err != nil {
			return err
		}
		if !outcome.Applied {
			fmt.Fprintln(w, "Nothing waits for approval.")
			return installForHold(cmd, p, file, confirm)
		}
		fmt.Fprintln(w, "Applied.")
		if len(outcome.StillWaiting) > 0 {
			return fmt.Errorf("%s was edited meanwhile, and that still waits; run agentdeck config apply again", outcome.StillWaiting[0].Key)
		}
		return installForHold(cmd, p, file, confirm)
	})
}

// installForHold offers each integration that inbox.hold lacks.
func installForHold(cmd *cobra.Command, p paths.Paths, file config.File, confirm func(string) error) error {
	setup, err := integration.LoadSetup(cmd.Context(), p, file)
	if err != nil {
		return err
	}
	w := cmd.OutOrStdout()
	for _, name := range setup.CannotHold() {
		fmt.Fprintf(w, "%s cannot hand its approvals to the inbox, so inbox.hold does nothing for it. Use inbox.answers.\n", name)
	}
	var failures []error
	for _, t := range setup.NeededForHold() {
		fmt.Fprintf(w, "inbox.hold needs the integration for %s:\n", t.Provider)
		change, err := t.Install()
		if err == nil {
			err = makeChange(w, "install", change, confirm)
		}
		if errors.Is(err, errNotConfirmed) {
			err = fmt.Errorf("%s's approvals are not held until you run agentdeck integration install %[1]s", t.Provider)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func printChanges(w io.Writer, changes []protocol.ConfigChange) {
	var diff strings.Builder
	for _, c := range changes {
		if c.From != "" {
			fmt.Fprintf(&diff, "- %s = %s\n", c.Key, c.From)
		}
		fmt.Fprintf(&diff, "+ %s = %s\n", c.Key, c.To)
	}
	fmt.Fprint(w, session.PrintableLines(diff.String()))
	if strings.Contains(diff.String(), config.Hidden) {
		fmt.Fprintf(w, "Each %s hides text that can be a secret. Read it in the file before you approve.\n", config.Hidden)
	}
}
