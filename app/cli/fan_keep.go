package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"agentdeck/app/fan/fanclient"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

func fanKeepCommand() *cobra.Command {
	var f chosenFan
	var choice fanclient.Choice
	cmd := &cobra.Command{
		Use:   "keep K [--merge]",
		Short: "Keep or merge one attempt, and remove the others' worktrees",
		Long: `Keep attempt K. The other attempts' agents are closed, their work is committed to their
branches, and their worktrees are removed.

With --merge, attempt K is first committed and merged into the branch that the fan started
from. If that would conflict, or your checkout has uncommitted work, nothing is changed.`,
		Example: "  agentdeck fan keep 2\n  agentdeck fan keep 2 --merge -m \"Fix the flaky login test\"",
		Args:    arguments(1, 1),
	}
	cmd.Flags().BoolVar(&choice.Merge, "merge", false, "commit the attempt, and merge it into the branch that the fan started from")
	cmd.Flags().StringVarP(&choice.Message, "message", "m", "", "with --merge, use `TEXT` as the commit message")
	confirm := confirmFlag(cmd)
	return f.command(cmd, func(cmd *cobra.Command, args []string) error { return f.keep(cmd, args[0], choice, confirm) })
}

func (f *chosenFan) keep(cmd *cobra.Command, arg string, choice fanclient.Choice, confirm func(string) error) error {
	if choice.Message != "" && !choice.Merge {
		return errors.New("--message is for the commit that --merge makes; pass both, or neither")
	}
	attempt, err := f.attempt(arg)
	if err != nil {
		return err
	}
	choice.Attempt = *attempt
	choice.Confirm = func(plan fanclient.Plan) error {
		printPlan(f.progress(cmd), *attempt, plan)
		if choice.Merge {
			return confirm(fmt.Sprintf("Merge attempt %d of %s, and keep only that?", attempt.Number, f.fan.Name))
		}
		return confirm(fmt.Sprintf("Keep only attempt %d of %s?", attempt.Number, f.fan.Name))
	}
	_ = os.Chdir(f.fans.GitDir()) // Windows removes no folder that a process is in
	kept, err := f.fans.Keep(cmd.Context(), f.fan, choice)
	if err != nil {
		return err
	}
	return f.print(cmd, kept, func(w io.Writer) { printKept(w, kept) })
}

func printPlan(w io.Writer, kept protocol.Attempt, plan fanclient.Plan) {
	if plan.MergeInto != "" {
		into := plan.MergeInto
		if plan.Checkout != "" {
			into += ", in " + plan.Checkout
		}
		fmt.Fprintf(w, "Attempt %d: commit its work, and merge it into %s\n", kept.Number, session.PrintablePath(into))
		if !kept.Finished() {
			fmt.Fprintln(w, "  its agent has not finished, so this takes its files as they are now")
		}
	}
	for _, r := range plan.Removals {
		printRemoval(w, r)
	}
}

func printRemoval(w io.Writer, r fanclient.Removal) {
	dir := session.PrintablePath(r.Dir)
	var steps []string
	if len(r.Open) > 0 {
		steps = append(steps, "close "+strings.Join(r.Open, " and "))
	}
	switch {
	case !r.HasWorktree:
	case r.FolderMissing:
		steps = append(steps, fmt.Sprintf("save what git has of it, since its folder %s is missing", dir))
	default:
		steps = append(steps, fmt.Sprintf("commit its work to %s, and remove %s", session.PrintablePath(r.Branch), dir))
	}
	fmt.Fprintf(w, "Attempt %d: %s\n", r.Number, strings.Join(steps, ", "))
	printUnsaved(w, r.Unsaved.Ignored, r.Unsaved.Clones)
}

func printUnsaved(w io.Writer, ignored, clones []string) {
	printPaths(w, "ignored files that go with it", ignored)
	printPaths(w, "nested repositories that go with it, all pushed", clones)
}

func printPaths(w io.Writer, what string, paths []string) {
	if len(paths) > 0 {
		fmt.Fprintf(w, "  %s: %s\n", what, session.PrintableCommand(paths...))
	}
}

func printKept(w io.Writer, k fanclient.Kept) {
	if k.MergedInto == "" {
		printHowToMerge(w, k)
	} else {
		fmt.Fprintf(w, "Merged attempt %d of %s into %s, which is now at %.8s.\n", k.Number, k.Fan, session.PrintablePath(k.MergedInto), k.Commit)
	}
	fmt.Fprintf(w, "When you have done with its folder:\n  agentdeck fan clean --fan %s\n", k.Fan)
	for _, d := range k.Dropped {
		printDropped(w, d)
	}
	if k.RemovedOwnFolder {
		fmt.Fprintln(w, "The folder that you are in is gone; cd out of it.")
	}
}

func printHowToMerge(w io.Writer, k fanclient.Kept) {
	gitThere := session.PrintableCommand("git", "-C", k.Dir)
	fmt.Fprintf(w, "Kept attempt %d of %s. To merge it, run this again with --merge, or in your checkout:\n", k.Number, k.Fan)
	if k.Uncommitted {
		message := fmt.Sprintf("Attempt %d of %s", k.Number, k.Fan)
		fmt.Fprintf(w, "  %s add --all\n", gitThere)
		fmt.Fprintf(w, "  %s commit -m %s\n", gitThere, session.PrintableCommand(message))
	}
	if k.Branch == "" {
		fmt.Fprintf(w, "  git merge \"$(%s rev-parse HEAD)\"\n", gitThere)
	} else {
		fmt.Fprintf(w, "  %s\n", session.PrintableCommand("git", "merge", k.Branch))
	}
}

// printDropped says where an attempt's work is.
func printDropped(w io.Writer, d fanclient.Dropped) {
	branch := session.PrintablePath(d.Branch)
	switch {
	case d.MovedTo != "":
		fmt.Fprintf(w, "Attempt %d was moved to %s, and is left as it is.\n", d.Number, session.PrintablePath(d.MovedTo))
	case d.Missing:
		fmt.Fprintf(w, "The folder of attempt %d is missing, so its files were not saved; %s has what git had of it.\n", d.Number, branch)
	default:
		restore := session.PrintableCommand("git", "worktree", "add", d.Dir, d.Branch)
		fmt.Fprintf(w, "The work of attempt %d is on %s. To recover it:\n  %s\n", d.Number, branch, restore)
	}
	if d.StillListed {
		forget := session.PrintableCommand("git", "worktree", "remove", d.Dir)
		fmt.Fprintf(w, "If you moved it, run git worktree repair in it. If you deleted it, run: %s\n", forget)
	}
	if d.LooseBranch != "" {
		fmt.Fprintf(w, "Its commits that were on no branch are on %s.\n", session.PrintablePath(d.LooseBranch))
	}
}
