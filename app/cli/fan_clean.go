package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"agentdeck/app/fan/fanclient"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// fanClean holds the flags of the command that cleans up.
type fanClean struct {
	target
	name    string
	confirm func(question string) error
}

func fanCleanCommand() *cobra.Command {
	var f fanClean
	cmd := &cobra.Command{
		Use:   "clean",
		Short: "Remove the worktrees whose work is merged or saved, and the merged branches",
		Long: `Remove the worktrees whose work is all merged or committed, and delete the merged branches.
Everything else stays, and you are told why.`,
		Example: "  agentdeck fan clean\n  agentdeck fan clean --fan fan-2 --yes",
		Args:    arguments(0, 0),
		RunE:    f.run,
	}
	cmd.Flags().StringVar(&f.name, "fan", "", "clean only the fan `NAME`")
	f.jsonFlag(cmd)
	f.confirm = confirmFlag(cmd)
	return cmd
}

func (f *fanClean) run(cmd *cobra.Command, _ []string) error {
	client, err := f.openFans(cmd)
	if err != nil {
		return err
	}
	fans, err := f.choose(cmd, client)
	if err != nil {
		return err
	}
	_ = os.Chdir(client.GitDir()) // Windows removes no folder that a process is in
	done, err := client.Clean(cmd.Context(), fans, func(plan []fanclient.Cleanup) error {
		for _, c := range plan {
			printPlannedCleanup(f.progress(cmd), c)
		}
		return f.confirm("Remove these?")
	})
	if err != nil {
		return err
	}
	return f.print(cmd, append([]fanclient.Cleanup{}, done...), func(w io.Writer) { printCleaned(w, done) })
}

func (f *fanClean) choose(cmd *cobra.Command, client *fanclient.Client) ([]protocol.Fan, error) {
	if f.name == "" {
		return client.List(cmd.Context())
	}
	named, err := client.Find(cmd.Context(), f.name)
	return []protocol.Fan{named}, err
}

func printPlannedCleanup(w io.Writer, c fanclient.Cleanup) {
	if !c.Removes() {
		return
	}
	var steps []string
	if len(c.Closes) > 0 {
		steps = append(steps, "close "+strings.Join(c.Closes, " and "))
	}
	if c.Worktree {
		steps = append(steps, "remove "+session.PrintablePath(c.Dir))
	}
	if c.Merged {
		steps = append(steps, "delete the merged branch "+session.PrintablePath(c.Branch))
	}
	fmt.Fprintf(w, "Attempt %d of %s: %s\n", c.Number, c.Fan, strings.Join(steps, ", "))
	printUnsaved(w, c.Ignored, c.Clones)
}

func printCleaned(w io.Writer, done []fanclient.Cleanup) {
	worktrees, branches := 0, 0
	for _, c := range done {
		switch {
		case c.Stays != "":
			fmt.Fprintf(w, "Attempt %d of %s stays: %s\n", c.Number, c.Fan, c.Stays)
		case c.Saved:
			fmt.Fprintf(w, "The work of attempt %d of %s stays on the branch %s.\n", c.Number, c.Fan, session.PrintablePath(c.Branch))
		case c.Merged:
			branches++
		}
		if c.LooseBranch != "" {
			fmt.Fprintf(w, "The commits of attempt %d of %s that were on no branch are on %s.\n", c.Number, c.Fan, session.PrintablePath(c.LooseBranch))
		}
		if c.Worktree {
			worktrees++
		}
	}
	fmt.Fprintf(w, "Worktrees removed: %d. Merged branches deleted: %d.\n", worktrees, branches)
}
