package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"agentdeck/app/api"
	"agentdeck/app/fan"
	"agentdeck/app/fan/git"
)

// keeping is what came of keep.
type keeping struct {
	Fan    string `json:"fan"`
	Number int    `json:"kept"`
	Dir    string `json:"dir"`
	// Branch is the one that its worktree is on, unless HEAD is detached.
	Branch      string    `json:"branch,omitempty"`
	Uncommitted bool      `json:"uncommitted,omitempty"`
	Dropped     []dropped `json:"dropped"`
}

func fanKeepCommand() *cobra.Command {
	var f fanner
	var confirm func(string) error
	cmd := f.command(&cobra.Command{
		Use:   "keep K",
		Short: "Keep one attempt's worktree, and remove the others",
		Long: "Close the other attempts' agents, commit their unsaved work to their branches, and\n" +
			"remove their worktrees. Attempt K, its agent and your checkout are not touched.",
		Example: "  agentdeck fan keep 2",
		Args:    arguments(1, 1),
	}, func(cmd *cobra.Command, args []string) error { return f.keep(cmd, args[0], confirm) })
	confirm = confirmFlag(cmd)
	return cmd
}

func (f *fanner) keep(cmd *cobra.Command, arg string, confirm func(string) error) error {
	ctx, told := cmd.Context(), cmd.OutOrStdout()
	if f.json {
		told = cmd.ErrOrStderr()
	}
	kept, err := f.attempt(arg)
	if err != nil {
		return err
	}
	k, err := f.describe(ctx, *kept)
	if err != nil {
		return err
	}
	others := slices.Delete(slices.Clone(f.fan.Attempts), kept.Number-1, kept.Number)
	plan, err := f.foresee(ctx, others)
	if err == nil && plan != "" {
		fmt.Fprint(told, plan)
		err = confirm(fmt.Sprintf("Keep only attempt %d of %s?", kept.Number, f.fan.Name))
	}
	if err == nil {
		_, err = api.FanStop.Call(ctx, f, f.fan.Ref(kept.Number))
	}
	if err != nil {
		return err
	}
	_ = os.Chdir(f.repo.Dir) // Windows removes no folder that a process is in
	for _, a := range others {
		d, err := f.drop(ctx, f.fan, a)
		if err != nil {
			return fmt.Errorf("cannot remove attempt %d: %w", a.Number, err)
		}
		k.Dropped = append(k.Dropped, d)
	}
	return f.print(cmd, k, func(w io.Writer) {
		k.print(w)
		if slices.ContainsFunc(others, func(a fan.Attempt) bool { return !a.Moved && a.Holds(f.repo.Checkout) }) {
			fmt.Fprintln(w, "The folder that you are in is gone; cd out of it.")
		}
	})
}

// describe says how the attempt to keep stands.
func (f *fanner) describe(ctx context.Context, a fan.Attempt) (k keeping, _ error) {
	repo, discard, err := f.repo.WithTempObjects()
	if err != nil {
		return k, err
	}
	defer discard()
	w, err := repo.Worktree(ctx, a.Dir)
	if errors.Is(err, git.ErrGone) {
		return k, fmt.Errorf("attempt %d has no worktree any more; if you moved it, run git worktree repair in it, or else bring it back with: %s",
			a.Number, commandLine("git", "worktree", "add", "--force", a.Dir, a.Branch))
	} else if err != nil {
		return k, err
	}
	tree, err := w.Snapshot(ctx)
	return keeping{f.fan.Name, a.Number, a.Dir, w.Branch(ctx), tree != w.Committed(ctx), []dropped{}}, err
}

func (k keeping) print(w io.Writer) {
	there := commandLine("git", "-C", k.Dir)
	fmt.Fprintf(w, "Kept attempt %d of %s. To merge it, run in your checkout:\n", k.Number, k.Fan)
	if k.Uncommitted {
		fmt.Fprintf(w, "  %s add --all\n  %[1]s commit -m %s\n", there, commandLine(fmt.Sprintf("Attempt %d of %s", k.Number, k.Fan)))
	}
	if k.Branch == "" {
		fmt.Fprintf(w, "  git merge \"$(%s rev-parse HEAD)\"\n", there)
	} else {
		fmt.Fprintf(w, "  %s\n", commandLine("git", "merge", k.Branch))
	}
	fmt.Fprintf(w, "When you have done with its folder:\n  %s\n", commandLine("git", "worktree", "remove", k.Dir))
	for _, d := range k.Dropped {
		d.print(w)
	}
}
