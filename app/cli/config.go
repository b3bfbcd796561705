package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/daemon"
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

// configured is a command that works on a config file.
type configured struct {
	target
	where paths.Paths
	file  config.File
}

func (c *configured) command(use, short string, run func(*cobra.Command) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: arguments(0, 0)}
	named := cmd.Flags().String("config", "", "use the settings in `FILE`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if c.where, err = c.paths(); err != nil {
			return err
		}
		if c.file, err = configFile(c.where, *named); err != nil {
			return err
		}
		return run(cmd)
	}
	return cmd
}

// review asks the coordinator, or if none runs, does its part.
func (c *configured) review(cmd *cobra.Command, r protocol.Approval) ([]protocol.ConfigChange, error) {
	if !c.file.Optional {
		r.File = c.file.Path
	}
	waiting, err := protocol.Review.Call(cmd.Context(), c, r)
	if errors.Is(err, client.ErrNotRunning) {
		return daemon.Review(c.where, c.file, r)
	}
	return waiting, err
}

func configInitCommand() *cobra.Command {
	var c configured
	return c.command("init", "Write a commented example, unless there is a config", func(cmd *cobra.Command) error {
		if err := c.file.Init(); err != nil {
			return err
		}
		_, err := fmt.Fprintln(cmd.OutOrStdout(), "Wrote", c.file.Path)
		return err
	})
}

func configCheckCommand() *cobra.Command {
	var c configured
	cmd := c.command("check", "Look for mistakes in the config and the rule files", func(cmd *cobra.Command) error {
		s, err := c.file.Settings(c.where.Rules())
		if err != nil {
			return err
		}
		if s.RulesErr != nil {
			return s.RulesErr
		}
		found := struct {
			File    string   `json:"file"`
			Waiting []string `json:"waiting"`
		}{c.file.Path, []string{}}
		waiting, err := c.review(cmd, protocol.Approval{})
		if err != nil {
			return err
		}
		for _, change := range waiting {
			found.Waiting = append(found.Waiting, change.Key)
		}
		return c.print(cmd, found, func(w io.Writer) {
			fmt.Fprintln(w, "No mistakes in", found.File)
			for _, key := range found.Waiting {
				fmt.Fprintln(w, key, "waits for agentdeck config apply")
			}
		})
	})
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
	return cmd
}

func configApplyCommand() *cobra.Command {
	var c configured
	var confirm func(string) error
	cmd := c.command("apply", "Approve the edits that widen what may happen", func(cmd *cobra.Command) error {
		w := cmd.OutOrStdout()
		changes, err := c.review(cmd, protocol.Approval{Apply: true})
		if err != nil {
			return err
		}
		if len(changes) == 0 {
			fmt.Fprintln(w, "Nothing waits for approval.")
			return nil
		}
		if changes[0].Digest == "" { // it has sent the values whole
			return errors.New("an older AgentDeck is running; run agentdeck quit, and try again")
		}
		printChanges(w, changes)
		if err := confirm("Apply this?"); err != nil {
			return err
		}
		later, err := c.review(cmd, protocol.Approval{Changes: changes})
		if err != nil {
			return err
		}
		fmt.Fprintln(w, "Applied.")
		if len(later) > 0 {
			return fmt.Errorf("%s was edited meanwhile, and that still waits; run agentdeck config apply again", later[0].Key)
		}
		return nil
	})
	confirm = confirmFlag(cmd)
	return cmd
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
