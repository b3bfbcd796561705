package cli

import (
	"cmp"
	"errors"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

func delegateStartCommand() *cobra.Command {
	var c target
	var spec protocol.TaskSpec
	cmd := c.jsonFlags(&cobra.Command{
		Use:   "start [--provider PROVIDER] [--name NAME]",
		Short: "Start a task, reading its prompt from standard input",
		Long: `Start a task in the background. The task's prompt is read from standard input.

A task that you start has your environment. An agent needs the grant "delegate" to
start one, and its task has the environment of your login shell.
If the CLI does not support --max-turns or --tools, the task is not started.`,
		Example: `  echo "Why does make test fail?" | agentdeck delegate start --provider PROVIDER --name why
  agentdeck delegate start --provider PROVIDER --name review --timeout 10m < review.md`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return errors.New("the task comes on standard input, as in: echo TASK | agentdeck delegate start")
			}
			return nil
		},
	})
	flags := cmd.Flags()
	flags.StringVar(&spec.Provider, "provider", "", "run it with `PROVIDER`, a CLI or a profile (default: delegate.default in the config)")
	flags.StringVar(&spec.Name, "name", "", "call the task `NAME` (default task-1, task-2, …)")
	flags.StringVar(&spec.Dir, "dir", ".", "work in the folder `DIR`")
	mode := flags.String("mode", string(session.Safe), "`MODE` safe refuses tool calls that need approval; auto allows them, which needs allow_auto in the config")
	flags.IntVar(&spec.MaxTurns, "max-turns", 0, "end it after `N` replies of the model")
	flags.StringSliceVar(&spec.Tools, "tools", nil, "give the model only these `TOOLS`: the CLI's own tool names, separated by commas")
	flags.StringVar(&spec.Timeout, "timeout", "", "end it after `TIME`, such as 90s or 2h (default: delegate.timeout in the config, or 30m)")
	confirm := confirmFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		spec.Mode = session.Mode(strings.ToLower(*mode))
		spec.Env = os.Environ()
		if err := completeSpec(cmd, &spec); err != nil {
			return err
		}
		if spec.Mode == session.Auto {
			if err := client.CheckAuto(cmd.Context(), &c, ""); err != nil {
				return err
			}
			if err := confirmAutoTask(cmd, confirm, cmp.Or(spec.Provider, "the default worker")); err != nil {
				return err
			}
			spec.Confirmed = true
		}
		info, err := protocol.TaskStart.Call(cmd.Context(), &c, spec)
		if err != nil {
			return err
		}
		return c.print(cmd, info, func(w io.Writer) { printStarted(w, info) })
	}
	return cmd
}

// completeSpec checks what only the flags can tell, and reads the task.
func completeSpec(cmd *cobra.Command, spec *protocol.TaskSpec) (err error) {
	given := cmd.Flags().Changed
	switch {
	case given("provider") && spec.Provider == "", given("name") && spec.Name == "":
		return errors.New("--provider and --name cannot be empty; give a value, or leave the flag out")
	case given("max-turns") && spec.MaxTurns < 1:
		return errors.New("--max-turns must be 1 or more")
	case given("tools") && len(spec.Tools) == 0, given("timeout") && spec.Timeout == "", spec.Dir == "":
		return errors.New("--tools, --timeout and --dir cannot be empty; give a value, or leave the flag out")
	}
	for i, tool := range spec.Tools {
		spec.Tools[i] = strings.TrimSpace(tool)
	}
	spec.Dir, err = config.AbsPath(spec.Dir)
	if err != nil {
		return err
	}
	spec.Prompt, err = readTask(cmd)
	return err
}

func readTask(cmd *cobra.Command) (string, error) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		cmd.PrintErrln("Type the task, and end it with Ctrl-D on a line of its own.")
	}
	return readInput(cmd, "task")
}

// confirmAutoTask asks at the terminal itself, since standard input held the task.
func confirmAutoTask(cmd *cobra.Command, confirm func(string) error, provider string) error {
	yes, _ := cmd.Flags().GetBool("yes") // confirmFlag has made it
	if yes {
		return nil
	}
	errNoTerminal := errors.New("AUTO must be confirmed, and there is no terminal to ask at; pass --yes")
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return errNoTerminal
	}
	ttyName := "/dev/tty"
	if runtime.GOOS == "windows" {
		ttyName = "CONIN$"
	}
	tty, err := os.Open(ttyName)
	if err != nil {
		return errNoTerminal
	}
	defer tty.Close()
	cmd.SetIn(tty)
	return confirm(autoQuestion(provider))
}
