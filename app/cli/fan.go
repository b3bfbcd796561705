package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"agentdeck/app/fan"
	"agentdeck/app/fan/fanclient"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// fanStart holds the flags of the command that makes a fan.
type fanStart struct {
	target
	name    string
	agents  []string
	mode    string
	confirm func(question string) error
}

func fanCommand() *cobra.Command {
	var f fanStart
	cmd := &cobra.Command{
		Use:   "fan N --agent PROVIDER[,PROVIDER…] PROMPT",
		Short: "Try one prompt with several agents, each in its own git worktree",
		Long: `Try one prompt with N agents at once. Each attempt gets its own git worktree and branch,
starting from the current commit. Your own checkout is not changed.

The CLIs in --agent are used in rotation. If PROMPT is -, it is read from standard input.`,
		Example: `  agentdeck fan 3 --agent PROVIDER,PROVIDER "fix the flaky login test"
  agentdeck fan compare
  agentdeck fan verify -- make test
  agentdeck fan diff 1 3
  agentdeck fan keep 3 --merge
  agentdeck fan clean`,
		RunE: f.run,
	}
	cmd.SetFlagErrorFunc(textFlagError)
	cmd.Flags().StringSliceVar(&f.agents, "agent", nil, "a `LIST` of the CLIs or profiles to start, separated by commas")
	cmd.Flags().StringVar(&f.name, "name", "", "call the fan `NAME`, and its branches NAME/1 and so on (default fan-1, fan-2, …)")
	cmd.Flags().StringVar(&f.mode, "mode", string(session.Safe), "in `MODE` safe the agent asks before it acts; in auto it does not, which needs allow_auto in the config")
	f.jsonFlag(cmd)
	f.confirm = confirmFlag(cmd)
	cmd.AddCommand(fanListCommand(), fanCompareCommand(), fanVerifyCommand(), fanDiffCommand(), fanKeepCommand(), fanCleanCommand())
	return cmd
}

func (f *fanStart) run(cmd *cobra.Command, args []string) error {
	request, err := f.parse(cmd, args)
	if err != nil {
		return err
	}
	request.ConfirmAuto = func() error {
		return f.confirm("In AUTO, these agents edit files and run commands without asking. Start them?")
	}
	request.BeginSetup = func(a protocol.Attempt) io.Writer {
		fmt.Fprintf(f.progress(cmd), "== Setting up attempt %d\n", a.Number)
		return &plainWriter{out: f.progress(cmd)}
	}
	fans, err := f.openFans(cmd)
	if err != nil {
		return err
	}
	started, err := fans.Start(cmd.Context(), request)
	if err != nil {
		f.showLastLines(cmd, err)
		return err
	}
	return f.print(cmd, started, func(w io.Writer) { printStartedFan(w, started) })
}

func (f *fanStart) parse(cmd *cobra.Command, args []string) (fanclient.Request, error) {
	mistypedCommand := len(args) > 0 && strings.Trim(args[0], "-0123456789") != "" && len(f.agents) == 0
	if mistypedCommand {
		return fanclient.Request{}, subcommandsOnly(cmd, args)
	}
	if len(args) != 2 {
		return fanclient.Request{}, fmt.Errorf("usage: agentdeck %s, with the prompt in quotes", cmd.Use)
	}
	n, err := strconv.Atoi(args[0])
	if err != nil || n < 1 || n > fan.MaxAttempts {
		return fanclient.Request{}, fmt.Errorf("the number of attempts must be from 1 to %d, not %q", fan.MaxAttempts, args[0])
	}
	agents := strings.Fields(strings.Join(f.agents, " "))
	if len(agents) == 0 {
		return fanclient.Request{}, errors.New("say which CLIs to start, with --agent")
	}
	prompt, err := readPrompt(cmd, args[1])
	if err != nil {
		return fanclient.Request{}, err
	}
	return fanclient.Request{
		Name:     f.name,
		Starters: slices.Repeat(agents, n)[:n],
		Prompt:   prompt,
		Mode:     session.Mode(strings.ToLower(f.mode)),
	}, nil
}

func printStartedFan(w io.Writer, f fanclient.Started) {
	fmt.Fprintf(w, "Started %s from commit %.8s. Each agent gets the prompt when it is ready.\n", f.Name, f.Base)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "#\tAGENT\tBRANCH\tFOLDER")
	for _, a := range f.Attempts {
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\n", a.Number, agentOf(a), a.Branch, session.PrintablePath(a.Dir))
	}
	table.Flush()
	if f.Dirty {
		fmt.Fprintln(w, "Your checkout has uncommitted work, which is not in the attempts.")
	}
	for _, a := range f.Attempts {
		if a.State.Blocked() {
			fmt.Fprintf(w, "%s asks you something first: agentdeck focus %[1]s\n", a.Session)
		}
	}
	fmt.Fprintln(w, "To see how they are doing, run: agentdeck fan compare")
}

// agentOf names an attempt's session while there is one, and otherwise its CLI.
func agentOf(a protocol.Attempt) string { return cmp.Or(a.Session, a.Starter) }

// openFans opens the repository that the command is run in.
func (c *target) openFans(cmd *cobra.Command) (*fanclient.Client, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, fmt.Errorf("cannot find the folder that you are in (%w); go to the repository", err)
	}
	return fanclient.Open(cmd.Context(), c, dir, func(err error) { cmd.PrintErrln(session.PrintablePath(err.Error())) })
}

// chosenFan is the fan that a subcommand works on.
type chosenFan struct {
	target
	fans *fanclient.Client
	fan  protocol.Fan
}

// command gives cmd the flags that choose a fan, and has it call run once that is found.
func (f *chosenFan) command(cmd *cobra.Command, run func(*cobra.Command, []string) error) *cobra.Command {
	name := cmd.Flags().String("fan", "", "use the fan `NAME` (default: the fan that you are in, or else the latest)")
	f.jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := f.find(cmd, *name)
		if err == nil {
			err = run(cmd, args)
		}
		if err != nil && cmd.Context().Err() != nil {
			return fanclient.ErrInterrupted
		}
		return err
	}
	return cmd
}

func (f *chosenFan) find(cmd *cobra.Command, name string) (err error) {
	f.fans, err = f.openFans(cmd)
	if err != nil {
		return err
	}
	f.fan, err = f.fans.Find(cmd.Context(), name)
	return err
}

// attempt returns the one that an argument names.
func (f *chosenFan) attempt(arg string) (*protocol.Attempt, error) {
	n, err := strconv.Atoi(arg)
	if err != nil {
		return nil, fmt.Errorf("%q is not an attempt's number; use 1 to %d", arg, len(f.fan.Attempts))
	}
	return f.fan.Attempt(n)
}

// progress is where text goes that comes before the result. It must not mix with JSON.
func (c *target) progress(cmd *cobra.Command) io.Writer {
	if c.json {
		return cmd.ErrOrStderr()
	}
	return cmd.OutOrStdout()
}
