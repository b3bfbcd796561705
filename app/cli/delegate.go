package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/app/task"
	"agentdeck/core/protocol"
	"agentdeck/providers/marker"
)

func delegateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "delegate",
		Short: "Give a task to an agent that runs in the background",
		Example: `  echo "Why does make test fail?" | agentdeck delegate start --provider PROVIDER --name why
  agentdeck delegate wait why && agentdeck delegate result why`,
		Args: subcommandsOnly,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(delegateStartCommand(), delegateListCommand(), delegateStatusCommand(), delegateLogsCommand(),
		delegateWaitCommand(), delegateResultCommand(), delegateStopCommand(), delegateDefaultCommand())
	return cmd
}

// taskCommand makes a command about the one task that its argument names.
func taskCommand(verb, short string, run func(c *target, cmd *cobra.Command, name string) error) *cobra.Command {
	var c target
	return c.jsonFlags(&cobra.Command{
		Use:     verb + " NAME",
		Short:   short,
		Example: "  agentdeck delegate " + verb + " fix-tests",
		Args:    arguments(1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return run(&c, cmd, args[0]) },
	})
}

func delegateListCommand() *cobra.Command {
	var c target
	return c.jsonFlags(&cobra.Command{
		Use:     "list",
		Short:   "List the tasks, running and finished",
		Example: "  agentdeck delegate list --json",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			tasks, err := protocol.TaskList.Call(cmd.Context(), &c, protocol.None{})
			if err != nil {
				return err
			}
			return c.print(cmd, tasks, func(w io.Writer) { printTasks(w, tasks, time.Now()) })
		},
	})
}

func delegateDefaultCommand() *cobra.Command {
	var c target
	return c.jsonFlags(&cobra.Command{
		Use:     "default",
		Short:   "Show which CLI does a task when --provider is left out",
		Example: "  agentdeck delegate default",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			provider, err := protocol.TaskDefault.Call(cmd.Context(), &c, protocol.None{})
			if err != nil {
				return err
			}
			worker := struct {
				Provider string `json:"provider,omitempty"`
			}{Provider: provider}
			return c.print(cmd, worker, func(w io.Writer) {
				fmt.Fprintln(w, cmp.Or(provider, "No default is set. Name a CLI as delegate.default in the config."))
			})
		},
	})
}

func delegateStatusCommand() *cobra.Command {
	return taskCommand("status", "Show whether a task is running, and what it did last", func(c *target, cmd *cobra.Command, name string) error {
		info, err := protocol.TaskStatus.Call(cmd.Context(), c, name)
		if err != nil {
			return err
		}
		return c.print(cmd, info, func(w io.Writer) { printTask(w, info, time.Now()) })
	})
}

func delegateStopCommand() *cobra.Command {
	return taskCommand("stop", "End a task, and every process that it started", func(c *target, cmd *cobra.Command, name string) error {
		info, err := protocol.TaskStop.Call(cmd.Context(), c, name)
		if err != nil {
			return err
		}
		return c.print(cmd, info, func(w io.Writer) { fmt.Fprintln(w, taskHeadline(info, time.Now())) })
	})
}

func delegateResultCommand() *cobra.Command {
	var part int
	cmd := taskCommand("result", "Print a task's answer; exit with 1 if it failed or was stopped", func(c *target, cmd *cobra.Command, name string) error {
		info, err := client.ReadTaskResult(cmd.Context(), c, protocol.TaskSelection{Name: name, Part: part}, func(info protocol.TaskInfo) error {
			out := bufio.NewWriter(cmd.OutOrStdout()) // which remembers a write that failed
			cmd.SetOut(out)
			if err := c.print(cmd, info, func(w io.Writer) { printTaskResult(w, info) }); err != nil {
				return err
			}
			if err := out.Flush(); err != nil {
				return fmt.Errorf("cannot print the result, so it stays unread: %w", err)
			}
			return nil
		})
		if err != nil {
			return err
		}
		return info.Err()
	})
	cmd.Flags().IntVar(&part, "part", 0, "print only part `N` of a long answer, counting from 1")
	return cmd
}

func delegateWaitCommand() *cobra.Command {
	var limit time.Duration
	cmd := taskCommand("wait", "Wait until a task ends; exit with 1 if it failed or was stopped", func(c *target, cmd *cobra.Command, name string) error {
		var info protocol.TaskInfo
		var err error
		if cmd.Flags().Changed("timeout") {
			info, err = client.AwaitTaskWithin(cmd.Context(), c, name, limit)
		} else {
			info, err = client.AwaitTask(cmd.Context(), c, name)
		}
		if err != nil {
			return err
		}
		printErr := c.print(cmd, info, func(w io.Writer) { fmt.Fprintln(w, taskHeadline(info, time.Now())) })
		return errors.Join(printErr, info.Err())
	})
	cmd.Flags().DurationVar(&limit, "timeout", 0, "stop waiting after `TIME`, such as 90s, and leave the task running")
	return cmd
}

func delegateLogsCommand() *cobra.Command {
	var follow bool
	cmd := taskCommand("logs", "Print what a task has said and done", func(c *target, cmd *cobra.Command, name string) error {
		err := client.ReadTaskLog(cmd.Context(), c, name, follow, func(part protocol.TaskLogPart) error { return c.printLog(cmd, part) })
		if cmd.Context().Err() != nil { // Ctrl-C is how one stops following
			return nil
		}
		return err
	})
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing until the task ends")
	return cmd
}

func (c *target) printLog(cmd *cobra.Command, l protocol.TaskLogPart) error {
	if l.Dropped {
		cmd.PrintErrln("agentdeck: the log is capped, and earlier events were dropped")
	}
	for _, e := range l.Events {
		if err := c.print(cmd, e, func(w io.Writer) { printEvent(w, e) }); err != nil {
			return err
		}
	}
	return nil
}

func superviseTaskCommand() *cobra.Command {
	return &cobra.Command{
		Use:    marker.TaskCommand + " FOLDER",
		Hidden: true,
		Args:   arguments(1, 2),
		RunE:   func(cmd *cobra.Command, args []string) error { return task.Supervise(cmd.Context(), args) },
	}
}
