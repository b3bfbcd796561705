package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"agentdeck/app/store"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/multiplexer"
	"agentdeck/providers/proc"
)

const (
	// exitedPrefix, with a launch script's pid, names the file that the script leaves when its agent exits before its window closes.
	exitedPrefix = "exited-"
	// lossSettles is how long the offer waits for the other agents of a tmux that has died.
	lossSettles = time.Second
)

// exitedByItself reports whether a run's launch script saw its agent exit.
func (l *Launcher) exitedByItself(run store.Run) bool {
	_, err := os.Stat(filepath.Join(l.paths.Launch(), exitedPrefix+strconv.Itoa(run.Script)))
	return err == nil
}

// forgetExits removes the files of the launch scripts whose runs have been judged.
func (l *Launcher) forgetExits(runs []store.Run) {
	files, _ := os.ReadDir(l.paths.Launch()) // missing until the first launch
	for _, file := range files {
		var pid int
		if _, err := fmt.Sscanf(file.Name(), exitedPrefix+"%d", &pid); err != nil {
			continue
		}
		if !slices.ContainsFunc(runs, func(run store.Run) bool { return run.Status == store.Live && run.Script == pid }) {
			_ = os.Remove(filepath.Join(l.paths.Launch(), file.Name())) // or else the next time
		}
	}
}

// panes has the pane of each local agent that is in one, or was.
type panes map[session.Key]multiplexer.Pane

// update looks up the panes of the sessions that are new in one, and forgets those of the sessions that have ended.
func (all panes) update(ctx context.Context, live []session.Session) panes {
	next := panes{}
	for i := range live {
		s := &live[i]
		pane, known := all[s.Key]
		if !known && isLocal(s) && s.Pane != "" {
			pane, known = multiplexer.PaneOf(ctx, s)
		}
		if known {
			next[s.Key] = pane
		}
	}
	return next
}

// diedWithTmux lists the agents that are no longer live because their tmux has died.
func (l *Launcher) diedWithTmux(ctx context.Context, before panes, live []session.Session) (died []session.Key) {
	runs := l.currentRuns()
	for _, run := range runs {
		listed := func(s session.Session) bool { return s.Key == run.Key }
		if run.Status != store.Live || run.Server.PID == 0 || slices.ContainsFunc(live, listed) {
			continue
		}
		pane, inPane := before[run.Key]
		if !inPane { // its turn has outlived its terminal
			if !proc.Alive(run.Server) {
				died = append(died, run.Key)
			}
			continue
		}
		// tmux ends with its last pane, so an agent that is all of that pane may have been the cause.
		sharedTheServer := slices.ContainsFunc(runs, func(other store.Run) bool {
			return other.Server == run.Server && other.Key != run.Key && (other.Status == store.Live || other.Status == store.Lost)
		})
		notTheCause := pane.InShell || pane.Script != 0 || sharedTheServer
		if notTheCause && pane.ServerEnded(ctx) && !l.exitedByItself(run) {
			died = append(died, run.Key)
		}
	}
	return died
}

// lost lists the conversations that can be resumed, of the runs with one of the statuses. They are in the order in which they had arrived.
func (l *Launcher) lost(ctx context.Context, statuses ...store.RunStatus) []session.Past {
	var runs []store.Run
	for _, run := range slices.Backward(l.currentRuns()) { // oldest first, for those that have no Arrival
		if run.ID != "" && slices.Contains(statuses, run.Status) {
			runs = append(runs, run)
		}
	}
	if len(runs) == 0 {
		return nil
	}
	slices.SortStableFunc(runs, func(a, b store.Run) int { return cmp.Compare(a.Arrival, b.Arrival) })
	inv := l.inventory(ctx)
	var lost []session.Past
	for _, run := range runs {
		found, err := inv.matches(ctx, session.Launch{Starter: run.Provider, Conversation: run.ID})
		switch {
		case err != nil: // it is listed, and resuming it gives the reason
			lost = append(lost, run.Past)
		case len(found) == 0:
			// It never had a prompt, so it is in no history.
		case inv.sessionWith(found[0]) == "" && !inv.isSideWork(found[0]):
			lost = append(lost, found[0])
		}
	}
	return lost
}

// countLost keeps the status's count of lost sessions true until ctx ends.
func (l *Launcher) countLost(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-l.recount:
		}
		count := len(l.lost(ctx, store.Lost))
		l.deck.Annotate(func(s *session.Snapshot) { s.Lost = count })
	}
}

// recountIfChanged has the lost sessions counted again if they have changed. It needs the lock.
func (l *Launcher) recountIfChanged(before, after []store.Run) {
	lostOf := func(runs []store.Run) []store.Run {
		return slices.DeleteFunc(slices.Clone(runs), func(run store.Run) bool { return run.Status != store.Lost })
	}
	was := lostOf(before)
	is := lostOf(after)
	switch {
	case len(is) > len(was):
		time.AfterFunc(lossSettles, l.recount.Notify)
	case !slices.Equal(was, is):
		l.recount.Notify()
	}
}

// Reopen resumes each lost session in SAFE, whatever becomes of the others. limit is as in a [session.Launch].
func (l *Launcher) Reopen(ctx context.Context, limit *session.Grants) (session.Result, error) {
	lost := l.lost(ctx, store.Lost)
	if len(lost) == 0 {
		l.recount.Notify()
		return session.Result{}, message.New("nothing_to_reopen", "there is no session to reopen")
	}
	var failures error
	for _, p := range lost {
		want := session.Launch{Starter: p.Provider, Conversation: p.ID, Mode: session.Safe, Limit: limit}
		if _, err := l.Launch(ctx, session.Intent{Op: session.OpResume, Launch: want}); err != nil {
			shortID := fmt.Sprintf("%.8s", p.ID)
			failure := message.New("not_reopened", "{provider} {conversation} was not reopened ({cause})", p.Provider, shortID, err)
			failures = errors.Join(failures, failure)
		}
	}
	if failures != nil { // the click of a notification has nowhere else to tell of it
		l.showProblem("reopen", failures)
	}
	return session.Result{Message: message.New("reopened", "Reopened {count}", len(lost))}, failures
}

// DismissLost ends the offer. The conversations stay in Resume's lists.
func (l *Launcher) DismissLost() session.Result {
	l.updateRuns(func(old []store.Run) []store.Run {
		runs := slices.Clone(old)
		for i, run := range runs {
			if run.Status == store.Lost {
				runs[i].Status = store.Ended
			}
		}
		return runs
	})
	return session.Result{Message: message.New("still_in_resume", "Still in Resume")}
}
