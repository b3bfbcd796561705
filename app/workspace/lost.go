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
	"agentdeck/core/session"
	"agentdeck/providers"
)

const (
	// exitedPrefix, with a launch script's pid, names the file that the script leaves when its agent exits before its window closes.
	exitedPrefix = "exited-"
	// lossSettles is how long the offer waits for the other agents of a tmux that has died.
	lossSettles = time.Second
)

// exitedByItself reports whether a visit's launch script saw its agent exit.
func (l *Launcher) exitedByItself(v store.Visit) bool {
	_, err := os.Stat(filepath.Join(l.Paths.Launch(), exitedPrefix+strconv.Itoa(v.Script)))
	return err == nil
}

// forgetExits removes the files of the launch scripts whose visits have been judged.
func (l *Launcher) forgetExits(visits []store.Visit) {
	files, _ := os.ReadDir(l.Paths.Launch()) // missing until the first launch
	for _, file := range files {
		var pid int
		if _, err := fmt.Sscanf(file.Name(), exitedPrefix+"%d", &pid); err != nil {
			continue
		}
		if !slices.ContainsFunc(visits, func(v store.Visit) bool { return v.Fate == store.Live && v.Script == pid }) {
			_ = os.Remove(filepath.Join(l.Paths.Launch(), file.Name())) // or else the next time
		}
	}
}

// panes has the pane of each local agent that is in one, or was.
type panes map[session.Key]providers.Pane

// update looks up the panes of the sessions that are new in one, and forgets those of the sessions that have ended.
func (all panes) update(ctx context.Context, live []session.Session) panes {
	next := panes{}
	for i := range live {
		s := &live[i]
		pane, known := all[s.Key]
		if !known && isLocal(s) && s.Pane != "" {
			pane, known = providers.PaneOf(ctx, s)
		}
		if known {
			next[s.Key] = pane
		}
	}
	return next
}

// diedWithTmux lists the agents that are no longer live because their tmux has died.
func (l *Launcher) diedWithTmux(ctx context.Context, before panes, live []session.Session) (died []session.Key) {
	visits := l.recorded()
	for _, v := range visits {
		if v.Fate != store.Live || v.Server.PID == 0 || slices.ContainsFunc(live, func(s session.Session) bool { return s.Key == v.Key }) {
			continue
		}
		pane, inPane := before[v.Key]
		if !inPane { // its turn has outlived its terminal
			if !providers.Alive(v.Server) {
				died = append(died, v.Key)
			}
			continue
		}
		// tmux ends with its last pane, so an agent that is all of that pane may have been the cause.
		hadCompany := slices.ContainsFunc(visits, func(other store.Visit) bool {
			return other.Server == v.Server && other.Key != v.Key && (other.Fate == store.Live || other.Fate == store.Lost)
		})
		noCause := pane.InShell || pane.Script != 0 || hadCompany
		if noCause && pane.ServerEnded(ctx) && !l.exitedByItself(v) {
			died = append(died, v.Key)
		}
	}
	return died
}

// lost lists, in the order in which they had arrived, the conversations with one of the fates that can be resumed.
func (l *Launcher) lost(ctx context.Context, fates ...store.Fate) (lost []session.Past) {
	visits := slices.DeleteFunc(slices.Clone(l.recorded()), func(v store.Visit) bool { return v.ID == "" || !slices.Contains(fates, v.Fate) })
	if len(visits) == 0 {
		return nil
	}
	slices.Reverse(visits) // for those that have no order
	slices.SortStableFunc(visits, func(a, b store.Visit) int { return cmp.Compare(a.Order, b.Order) })
	k := l.survey(ctx)
	for _, v := range visits {
		// One that never had a prompt is in no history. One that cannot be looked up is listed, and fails with the reason.
		found, err := k.matches(ctx, session.Launch{Starter: v.Provider, Conversation: v.ID})
		if err != nil {
			lost = append(lost, v.Past)
		} else if len(found) > 0 && k.holder(found[0]) == "" && !k.sideWork(found[0]) {
			lost = append(lost, found[0])
		}
	}
	return lost
}

// offer keeps the status's count of lost sessions true until ctx ends.
func (l *Launcher) offer(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-l.recount:
		}
		count := len(l.lost(ctx, store.Lost))
		l.Deck.Annotate(func(s *session.Snapshot) { s.Lost = count })
	}
}

// noteLosses has the lost sessions counted again if they have changed. It needs the lock.
func (l *Launcher) noteLosses(before, after []store.Visit) {
	lostOf := func(visits []store.Visit) []store.Visit {
		return slices.DeleteFunc(slices.Clone(visits), func(v store.Visit) bool { return v.Fate != store.Lost })
	}
	was, is := lostOf(before), lostOf(after)
	switch {
	case len(is) > len(was):
		time.AfterFunc(lossSettles, l.countAgain)
	case !slices.Equal(was, is):
		l.countAgain()
	}
}

func (l *Launcher) countAgain() {
	select {
	case l.recount <- struct{}{}:
	default:
	}
}

// reopen resumes each lost session in SAFE, whatever becomes of the others. limit is as in a [session.Launch].
func (l *Launcher) reopen(ctx context.Context, limit *session.Grants) (session.Result, error) {
	lost := l.lost(ctx, store.Lost)
	if len(lost) == 0 {
		l.countAgain()
		return session.Result{}, errors.New("there is no session to reopen")
	}
	var failures error
	for _, p := range lost {
		want := session.Launch{Starter: p.Provider, Conversation: p.ID, Mode: session.Safe, Limit: limit}
		if _, err := l.launch(ctx, session.Intent{Op: session.OpResume, Launch: want}); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s %.8s was not reopened (%w)", p.Provider, p.ID, err))
		}
	}
	if failures != nil { // the click of a notification has nowhere else to tell of it
		l.Deck.SetProblem("reopen", failures)
		time.AfterFunc(watchFor, func() { l.Deck.SetProblem("reopen", nil) })
	}
	return session.Result{Message: fmt.Sprint("Reopened ", len(lost))}, failures
}

// forgetLost ends the offer. The conversations stay in Resume's lists.
func (l *Launcher) forgetLost() session.Result {
	l.record(func(old []store.Visit) []store.Visit {
		visits := slices.Clone(old)
		for i, v := range visits {
			if v.Fate == store.Lost {
				visits[i].Fate = store.Ended
			}
		}
		return visits
	})
	return session.Result{Message: "Still in Resume"}
}
