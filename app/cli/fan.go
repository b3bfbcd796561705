package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"agentdeck/app/api"
	"agentdeck/app/fan"
	"agentdeck/app/fan/git"
	"agentdeck/core/session"
)

var errInterrupted = errors.New("interrupted")

// fanMaker is the command that makes a fan.
type fanMaker struct {
	fanner
	agents  []string
	mode    string
	confirm func(question string) error
}

func fanCommand() *cobra.Command {
	var m fanMaker
	cmd := &cobra.Command{
		Use:   "fan N --agent PROVIDER[,PROVIDER…] PROMPT",
		Short: "Give one prompt to several agents, each in a git worktree of its own",
		Long: "Make N worktrees and branches at the commit that is checked out, start an agent in\n" +
			"each, taking the list in turn, and give each the prompt when it is ready.\n" +
			"Your checkout is never touched. A PROMPT of - is read from standard input.",
		Example: `  agentdeck fan 3 --agent PROVIDER,PROVIDER "fix the flaky login test"
  agentdeck fan compare
  agentdeck fan verify -- make test
  agentdeck fan diff 1 3
  agentdeck fan keep 3`,
		RunE: m.run,
	}
	cmd.SetFlagErrorFunc(textFlagError)
	cmd.Flags().StringSliceVar(&m.agents, "agent", nil, "the CLIs or profiles to start, as a `LIST` with commas")
	cmd.Flags().StringVar(&m.name, "name", "", "call the fan `NAME`, and its branches NAME/1 and so on (default fan-1, fan-2, …)")
	cmd.Flags().StringVar(&m.mode, "mode", string(session.Safe), "the `MODE`: safe asks before it acts; auto does not, and needs allow_auto")
	cmd.Flags().BoolVar(&m.json, "json", false, "print JSON")
	m.confirm = confirmFlag(cmd)
	cmd.AddCommand(fanCompareCommand(), fanVerifyCommand(), fanDiffCommand(), fanKeepCommand())
	return cmd
}

func (m *fanMaker) run(cmd *cobra.Command, args []string) error {
	plan, err := m.plan(cmd, args)
	if err != nil {
		return err
	}
	ctx := cmd.Context()
	if err := m.locate(ctx); err != nil {
		return err
	}
	if plan.Base, err = m.repo.Head(ctx); err != nil {
		return err
	}
	if _, err := m.list(cmd); err != nil { // which frees the names of any fan that was left half made
		return err
	}
	if plan.Branches, err = m.repo.Branches(ctx); err != nil {
		return err
	}
	if plan.Repo = m.repo.Dir; plan.Mode == session.Auto {
		if err := m.confirmAuto(ctx); err != nil {
			return err
		}
		plan.Confirmed = true
	}
	if m.fan, err = api.FanOpen.Call(context.WithoutCancel(ctx), m, plan); err != nil {
		return err
	}
	if err := m.build(ctx, plan.Manner); err != nil {
		if ctx.Err() != nil {
			err = errInterrupted
		}
		if stuck := m.undo(context.WithoutCancel(ctx), m.fan, false); stuck != nil {
			return fmt.Errorf("%w; the next fan command will finish undoing %s (%w)", err, m.fan.Name, stuck)
		}
		return fmt.Errorf("%w; no fan was made", err)
	}
	return m.report(cmd)
}

// plan reads the arguments and flags.
func (m *fanMaker) plan(cmd *cobra.Command, args []string) (p fan.Plan, err error) {
	if len(args) > 0 && strings.Trim(args[0], "-0123456789") != "" && len(m.agents) == 0 {
		return p, subcommandsOnly(cmd, args)
	}
	if len(args) != 2 {
		return p, fmt.Errorf("usage: agentdeck %s, with the prompt in quotes", cmd.Use)
	}
	n, err := strconv.Atoi(args[0])
	if err != nil || n < 1 || n > fan.MaxAttempts {
		return p, fmt.Errorf("the number of attempts must be from 1 to %d, not %q", fan.MaxAttempts, args[0])
	}
	agents := strings.Fields(strings.Join(m.agents, " "))
	if len(agents) == 0 {
		return p, errors.New("say which CLIs to start, with --agent")
	}
	p.Name, p.Starters, p.Mode = m.name, slices.Repeat(agents, n)[:n], session.Mode(strings.ToLower(m.mode))
	p.Prompt, err = readPrompt(cmd, args[1])
	return p, err
}

func (m *fanMaker) confirmAuto(ctx context.Context) error {
	allowed, err := api.AllowsAuto.Call(ctx, m, api.None{})
	if err != nil {
		return err
	}
	if !allowed {
		return session.ErrAutoOff
	}
	return m.confirm("In AUTO, these agents edit files and run commands without asking. Start them?")
}

// build makes the worktrees and starts the agents. It cuts no request short, so that it knows what there is to undo.
func (m *fanMaker) build(ctx context.Context, manner fan.Manner) error {
	for _, a := range m.fan.Attempts {
		if err := m.repo.Add(ctx, a.Dir, a.Branch, m.fan.Base); err != nil {
			return err
		}
	}
	for _, a := range m.fan.Attempts {
		_, err := api.FanStart.Call(context.WithoutCancel(ctx), m, fan.Start{Ref: m.fan.Ref(a.Number), Manner: manner})
		if err != nil || ctx.Err() != nil {
			return fmt.Errorf("attempt %d: %w", a.Number, errors.Join(err, ctx.Err()))
		}
	}
	if err := m.awaitStates(ctx); err != nil {
		return err
	}
	made, err := api.FanRelease.Call(context.WithoutCancel(ctx), m, m.fan.Ref(0))
	if err == nil {
		m.fan = made
	}
	return err
}

// awaitStates gives agents that are slow to start some time to show a state, or to fail.
func (m *fanMaker) awaitStates(ctx context.Context) error {
	const within, every = 10 * time.Second, 100 * time.Millisecond
	starting := func(f fan.Fan) bool {
		return f.Name == m.fan.Name && slices.ContainsFunc(f.Attempts, func(a fan.Attempt) bool { return !a.Ended && a.State == session.Unknown })
	}
	for deadline := time.Now().Add(within); ; time.Sleep(every) {
		fans, err := api.FanList.Call(ctx, m, m.repo.Dir)
		if err != nil || !slices.ContainsFunc(fans, starting) || time.Now().After(deadline) {
			return cmp.Or(err, ctx.Err())
		}
	}
}

func (m *fanMaker) report(cmd *cobra.Command) error {
	made := struct {
		fan.Fan
		Dirty bool `json:"uncommitted_work_left_out,omitempty"`
	}{m.fan, m.repo.Dirty(cmd.Context())}
	return m.print(cmd, made, func(w io.Writer) {
		fmt.Fprintf(w, "Started %s from commit %.8s. Each agent gets the prompt when it is ready.\n", made.Name, made.Base)
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "#\tAGENT\tBRANCH\tFOLDER")
		for _, a := range made.Attempts {
			fmt.Fprintf(table, "%d\t%s\t%s\t%s\n", a.Number, agentOf(a), a.Branch, plainPath(a.Dir))
		}
		table.Flush()
		if made.Dirty {
			fmt.Fprintln(w, "Your checkout has uncommitted work, which is not in the attempts.")
		}
		for _, a := range made.Attempts {
			if a.State.Blocked() {
				fmt.Fprintf(w, "%s asks you something first: agentdeck focus %[1]s\n", a.Session)
			}
		}
		fmt.Fprintln(w, "See how they do with: agentdeck fan compare")
	})
}

// undo removes a fan that was never released. In one that has stood unattended, the person may have worked.
func (f *fanner) undo(ctx context.Context, half fan.Fan, unattended bool) error {
	_, unclosed := api.FanStop.Call(ctx, f, half.Ref(0))
	if unclosed != nil && unattended {
		return unclosed
	}
	for _, a := range half.Attempts {
		var err error
		if unattended && a.Prompt != "" {
			_, err = f.drop(ctx, half, a)
		} else {
			err = f.repo.Remove(ctx, a.Dir)
		}
		if err == nil {
			err = f.repo.DeleteUnchangedBranch(ctx, a.Branch, half.Base)
		}
		if err != nil {
			return err
		}
	}
	if unclosed != nil {
		return unclosed
	}
	_, err := api.FanForget.Call(ctx, f, half.Ref(0))
	return err
}

// fanner is a command that works on one of the fans of the repository that it is run in.
type fanner struct {
	client
	name string
	repo git.Repo
	fan  fan.Fan
}

// command has cmd call run once the fan is chosen.
func (f *fanner) command(cmd *cobra.Command, run func(*cobra.Command, []string) error) *cobra.Command {
	cmd.Flags().StringVar(&f.name, "fan", "", "the fan `NAME`, if not the one that you are in, or else the latest")
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := f.choose(cmd)
		if err == nil {
			err = run(cmd, args)
		}
		if err != nil && cmd.Context().Err() != nil {
			return errInterrupted
		}
		return err
	}
	return cmd
}

func (f *fanner) locate(ctx context.Context) error {
	dir, err := os.Getwd()
	if err != nil {
		return fmt.Errorf("cannot find the folder that you are in (%w); go to the repository", err)
	}
	f.repo, err = git.Find(ctx, dir)
	return err
}

// list returns the repository's fans, oldest first. It undoes any whose command died as it was making it.
func (f *fanner) list(cmd *cobra.Command) ([]fan.Fan, error) {
	fans, err := api.FanList.Call(cmd.Context(), f, f.repo.Dir)
	for _, half := range fans {
		if !half.Abandoned {
			continue
		}
		if err := f.undo(cmd.Context(), half, true); err != nil {
			cmd.PrintErrf("%s was left half made, and cannot be undone yet: %s\n", half.Name, plainPath(err.Error()))
		}
	}
	return slices.DeleteFunc(fans, func(half fan.Fan) bool { return half.Made.IsZero() }), err
}

func (f *fanner) choose(cmd *cobra.Command) error {
	if err := f.locate(cmd.Context()); err != nil {
		return err
	}
	fans, err := f.list(cmd)
	if err != nil {
		return err
	}
	if len(fans) == 0 {
		return errors.New("this repository has no fan; see agentdeck fan --help")
	}
	if err := f.followMoves(cmd.Context(), fans); err != nil {
		return err
	}
	var names []string
	for _, f.fan = range fans {
		inside := slices.ContainsFunc(f.fan.Attempts, func(a fan.Attempt) bool { return a.Holds(f.repo.Checkout) })
		if f.fan.Name == f.name || f.name == "" && inside {
			return nil
		}
		names = append(names, f.fan.Name)
	}
	if f.name != "" {
		return fmt.Errorf("this repository has no fan %q; it has %s", f.name, strings.Join(names, ", "))
	}
	return nil
}

// followMoves finds the worktrees again after they, or the repository, were moved.
func (f *fanner) followMoves(ctx context.Context, fans []fan.Fan) error {
	var attempts []*fan.Attempt
	for _, each := range fans {
		for i := range each.Attempts {
			attempts = append(attempts, &each.Attempts[i])
		}
	}
	for _, a := range attempts {
		if err := f.repo.Relink(ctx, a.Dir); err != nil {
			return err
		}
		if a.Saved {
			continue
		}
		dir, err := f.repo.MovedTo(ctx, a.Dir, a.Branch)
		if err != nil {
			return err
		}
		// Another attempt's agent may have checked this one's branch out.
		if dir != "" && !slices.ContainsFunc(attempts, func(other *fan.Attempt) bool { return other.Dir == dir }) {
			a.Dir, a.Moved = dir, true
		}
	}
	return nil
}

// attempt returns the one that an argument names.
func (f *fanner) attempt(arg string) (*fan.Attempt, error) {
	n, err := strconv.Atoi(arg)
	if err != nil {
		return nil, fmt.Errorf("%q is not an attempt's number; use 1 to %d", arg, len(f.fan.Attempts))
	}
	return f.fan.Attempt(n)
}

// filesOf returns a tree of an attempt's work: its worktree as it is now, or if that is gone, its branch.
func filesOf(ctx context.Context, repo git.Repo, a fan.Attempt) (tree string, gone bool, _ error) {
	w, err := repo.Worktree(ctx, a.Dir)
	if gone = errors.Is(err, git.ErrGone); gone {
		if tree = repo.Tree(ctx, a.Branch); tree == "" {
			return "", true, fmt.Errorf("the folder and the branch of attempt %d are both gone", a.Number)
		}
		return tree, true, nil
	}
	if err == nil {
		tree, err = w.Snapshot(ctx)
	}
	return tree, false, err
}
