package fanclient

import (
	"context"
	"errors"
	"fmt"

	"agentdeck/app/fan/git"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// Dropped is an attempt that was not kept, the branch that has its work, and what that lacks.
type Dropped struct {
	Number int    `json:"number"`
	Branch string `json:"branch"`
	// LooseBranch has the commits that only its worktree's reflog or refs led to.
	LooseBranch string `json:"loose_branch,omitempty"`
	// MovedTo is where its worktree is now. It was neither saved nor removed.
	MovedTo string `json:"moved_to,omitempty"`
	// Missing is set if its folder was gone already, so that no file could be saved from it.
	Missing bool `json:"folder_missing,omitempty"`
	git.Unsaved

	// Dir is where its worktree was.
	Dir string `json:"-"`
	// StillListed is set if git still lists the missing folder as a worktree.
	StillListed bool `json:"-"`
}

// drop saves an attempt's work, and then removes its worktree. Its agents must have ended.
// It fails if more would go with the worktree than was listed to whoever confirmed that.
func (c *Client) drop(ctx context.Context, f protocol.Fan, a protocol.Attempt, listed git.Unsaved) (Dropped, error) {
	d := Dropped{Number: a.Number, Branch: a.Branch, Dir: a.Dir}
	if a.Moved {
		d.MovedTo = a.Dir
		return d, nil
	}
	worktree, unsaved, err := c.inspect(ctx, a)
	if errors.Is(err, git.ErrGone) {
		d.Missing = !a.Saved
		return d, c.repo.Remove(ctx, a.Dir) // an earlier run may have been cut short
	}
	if err != nil {
		return d, err
	}
	d.Unsaved = unsaved
	d.Missing = worktree.Missing
	d.StillListed = worktree.Missing
	what := fmt.Sprintf("attempt %d of %s (%s)", a.Number, f.Name, a.Starter)
	d.Branch, err = worktree.Save(ctx, a.Branch, "Save "+what)
	if err != nil {
		return d, err
	}
	d.LooseBranch, err = worktree.SaveLoose(ctx, a.Branch+"-loose", "Save the loose commits of "+what)
	if err != nil {
		return d, err
	}
	if _, err := protocol.FanNote.Call(ctx, c.coordinator, protocol.AttemptNote{FanRef: f.Ref(a.Number), Branch: d.Branch, Saved: !worktree.Missing}); err != nil {
		return d, err
	}
	if worktree.Missing { // a folder that was only moved stops working once git forgets it
		return d, nil
	}
	if err := c.checkListed(ctx, a, listed); err != nil {
		return d, err
	}
	return d, c.repo.Remove(context.WithoutCancel(ctx), a.Dir)
}

// checkListed fails if a worktree has more that no commit saves than was listed. Agents write until they are closed, and other programs later still.
func (c *Client) checkListed(ctx context.Context, a protocol.Attempt, listed git.Unsaved) error {
	_, unsaved, err := c.inspect(ctx, a)
	if err != nil {
		return err
	}
	if more := unsaved.Beyond(listed); len(more) > 0 {
		return message.New("attempt_has_unlisted", "it now has {path}, which git would not save and which was not listed; run the command again to see all that would go",
			session.PrintableCommand(more[0]))
	}
	return nil
}

// inspect returns an attempt's worktree and what no commit would save of it. It fails if that is work.
// A worktree that the person has moved is theirs, and counts as gone.
func (c *Client) inspect(ctx context.Context, a protocol.Attempt) (git.Worktree, git.Unsaved, error) {
	if a.Moved {
		return git.Worktree{}, git.Unsaved{}, git.ErrGone
	}
	worktree, err := c.repo.WorktreeOrRemains(ctx, a.Dir)
	if err != nil {
		return worktree, git.Unsaved{}, err
	}
	if worktree.Locked() {
		unlock := session.PrintableCommand("git", "worktree", "unlock", a.Dir)
		return worktree, git.Unsaved{}, message.New("attempt_locked", "attempt {attempt} is locked; to unlock it, run: {command}", a.Number, unlock)
	}
	unsaved, err := worktree.Unsaved(ctx)
	if err != nil {
		return worktree, unsaved, err
	}
	work, remedy := unsavedWork(a.Dir, unsaved)
	if work == "" {
		return worktree, unsaved, nil
	}
	if worktree.Missing {
		remedy = "its folder is missing, so move that back, or give the work up with: " +
			session.PrintableCommand("git", "worktree", "remove", "--force", a.Dir)
	}
	return worktree, unsaved, message.New("attempt_has_unsaved_work", "attempt {attempt} has {work}, which its branch cannot hold; {remedy}", a.Number, work, remedy)
}

// unsavedWork names the first work that would be lost with the worktree in dir, if any, and says what to do about it.
func unsavedWork(dir string, u git.Unsaved) (work, remedy string) {
	gitThere := session.PrintableCommand("git", "-C", dir)
	switch {
	case u.Operation != "":
		end := "--quit" // unlike --abort, it keeps the files and any stashed changes
		switch u.Operation {
		case "bisect":
			end = "reset"
		case "notes merge":
			end = "--abort"
		}
		return "a half-done git " + u.Operation, fmt.Sprintf("finish it, or end it with: %s %s %s", gitThere, u.Operation, end)
	case u.Unique != nil:
		return "work in the nested repository " + u.Unique[0], "push it, or move or delete that folder, and try again"
	case u.Refs != nil:
		ref := u.Refs[0]
		return "the ref " + ref, fmt.Sprintf("copy it to a tag, and delete it with: %s update-ref -d %s", gitThere, session.PrintableCommand(ref))
	}
	return "", ""
}
