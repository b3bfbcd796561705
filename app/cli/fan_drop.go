package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"agentdeck/app/api"
	"agentdeck/app/fan"
	"agentdeck/app/fan/git"
)

// dropped is an attempt that was not kept, the branch that has its work, and what that lacks.
type dropped struct {
	Number int    `json:"number"`
	Branch string `json:"branch"`
	// LooseBranch has the commits that only its worktree's reflog or refs led to.
	LooseBranch string `json:"loose_branch,omitempty"`
	// MovedTo is where its worktree is now. It was neither saved nor removed.
	MovedTo string `json:"moved_to,omitempty"`
	// Missing is set if its folder was gone already, so that no file could be saved from it.
	Missing bool `json:"folder_missing,omitempty"`
	git.Unsaved

	dir string
	// listed is set if git still lists the missing folder as a worktree.
	listed bool
}

// foresee says what dropping the attempts would do, or why it would lose work.
func (f *fanner) foresee(ctx context.Context, attempts []fan.Attempt) (string, error) {
	var plan strings.Builder
	for _, a := range attempts {
		var steps []string
		if a.Open != nil {
			steps = append(steps, "close "+strings.Join(a.Open, " and "))
		}
		w, unsaved, err := f.inspect(ctx, a)
		switch {
		case errors.Is(err, git.ErrGone):
		case err != nil:
			return "", err
		case w.Missing:
			steps = append(steps, fmt.Sprintf("save what git has of it, since its folder %s is missing", plainPath(a.Dir)))
		default:
			steps = append(steps, fmt.Sprintf("commit its work to %s, and remove %s", plainPath(a.Branch), plainPath(a.Dir)))
		}
		if steps != nil {
			fmt.Fprintf(&plan, "Attempt %d: %s\n", a.Number, strings.Join(steps, ", "))
		}
		listPaths(&plan, "ignored files that go with it", unsaved.Ignored)
		listPaths(&plan, "nested repositories that go with it, all pushed", unsaved.Clones)
	}
	return plan.String(), nil
}

func listPaths(w io.Writer, what string, paths []string) {
	const shown = 30
	if len(paths) == 0 {
		return
	}
	fmt.Fprintf(w, "  %s: %s", what, commandLine(paths[:min(len(paths), shown)]...))
	if len(paths) > shown {
		fmt.Fprintf(w, " and %d more, which git status --ignored lists there", len(paths)-shown)
	}
	fmt.Fprintln(w)
}

// inspect returns an attempt's worktree and what no commit would save of it, unless that is work.
// A worktree that the person has moved is theirs, and counts as gone.
func (f *fanner) inspect(ctx context.Context, a fan.Attempt) (git.Worktree, git.Unsaved, error) {
	if a.Moved {
		return git.Worktree{}, git.Unsaved{}, git.ErrGone
	}
	w, err := f.repo.WorktreeOrRemains(ctx, a.Dir)
	if err != nil {
		return w, git.Unsaved{}, err
	}
	if w.Locked() {
		return w, git.Unsaved{}, fmt.Errorf("attempt %d is locked; to let it go, run: %s", a.Number, commandLine("git", "worktree", "unlock", a.Dir))
	}
	unsaved, err := w.Unsaved(ctx)
	if err != nil {
		return w, unsaved, err
	}
	work, remedy := unsavedWork(a.Dir, unsaved)
	if work == "" {
		return w, unsaved, nil
	}
	if w.Missing {
		remedy = "its folder is missing, so move that back, or give the work up with: " + commandLine("git", "worktree", "remove", "--force", a.Dir)
	}
	return w, unsaved, fmt.Errorf("attempt %d has %s, which its branch cannot hold; %s", a.Number, work, remedy)
}

// unsavedWork names the first work that would be lost with the worktree in dir, if any, and says what to do about it.
func unsavedWork(dir string, u git.Unsaved) (work, remedy string) {
	there := commandLine("git", "-C", dir)
	switch {
	case u.Operation != "":
		end := "--quit" // unlike --abort, it keeps the files and any stashed changes
		switch u.Operation {
		case "bisect":
			end = "reset"
		case "notes merge":
			end = "--abort"
		}
		return "a half-done git " + u.Operation, fmt.Sprintf("finish it, or end it with: %s %s %s", there, u.Operation, end)
	case u.Unique != nil:
		return "work in the nested repository " + u.Unique[0], "push it, or move or delete that folder, and try again"
	case u.Refs != nil:
		return "the ref " + u.Refs[0], fmt.Sprintf("copy it to a tag, and delete it with: %s update-ref -d %s", there, commandLine(u.Refs[0]))
	}
	return "", ""
}

// drop saves an attempt's work, and then removes its worktree. Its agents must have ended.
func (f *fanner) drop(ctx context.Context, of fan.Fan, a fan.Attempt) (dropped, error) {
	d := dropped{Number: a.Number, Branch: a.Branch, dir: a.Dir}
	if a.Moved {
		d.MovedTo = a.Dir
		return d, nil
	}
	w, unsaved, err := f.inspect(ctx, a)
	if errors.Is(err, git.ErrGone) {
		d.Missing = !a.Saved
		return d, f.repo.Remove(ctx, a.Dir) // an earlier run may have been cut short
	}
	if err != nil {
		return d, err
	}
	d.Unsaved, d.Missing, d.listed = unsaved, w.Missing, w.Missing
	what := fmt.Sprintf("attempt %d of %s (%s)", a.Number, of.Name, a.Starter)
	d.Branch, err = w.Save(ctx, a.Branch, "Save "+what)
	if err != nil {
		return d, err
	}
	d.LooseBranch, err = w.SaveLoose(ctx, a.Branch+"-loose", "Save the loose commits of "+what)
	if err != nil {
		return d, err
	}
	_, err = api.FanNote.Call(ctx, f, fan.Note{Ref: of.Ref(a.Number), Branch: d.Branch, Saved: !w.Missing})
	if err != nil || w.Missing { // a folder that was only moved stops working once git forgets it
		return d, err
	}
	return d, f.repo.Remove(context.WithoutCancel(ctx), a.Dir)
}

// print says where the attempt's work is.
func (d dropped) print(w io.Writer) {
	branch, dir := plainPath(d.Branch), plainPath(d.dir)
	switch {
	case d.MovedTo != "":
		fmt.Fprintf(w, "Attempt %d was moved to %s, and is left as it is.\n", d.Number, dir)
	case d.Missing:
		fmt.Fprintf(w, "The folder of attempt %d is missing, so its files were not saved; %s has what git had of it.\n", d.Number, branch)
	default:
		fmt.Fprintf(w, "The work of attempt %d is on %s. To recover it:\n  %s\n", d.Number, branch, commandLine("git", "worktree", "add", d.dir, d.Branch))
	}
	if d.listed {
		fmt.Fprintf(w, "If you moved it, run git worktree repair in it. If you deleted it, run: %s\n", commandLine("git", "worktree", "remove", d.dir))
	}
	if d.LooseBranch != "" {
		fmt.Fprintf(w, "Its commits that were on no branch are on %s.\n", plainPath(d.LooseBranch))
	}
}
