package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/viewer"
	"agentdeck/ui/raise"
)

// settledAfter is how long the person stays where a press led, before that is the place to come back to.
const settledAfter = 5 * time.Minute

var (
	errNobodyWaits = errors.New("no session is waiting for you; name one to go to")
	errOnlyMuted   = errors.New("only muted sessions are waiting for you; name one to go to")
)

// tour is where one key has taken the person. Only intents without a target touch it, and they run one at a time.
type tour struct {
	origin  spot // where to go back to
	arrived spot // where the last press led
	pressed time.Time
	visited []session.Alert
}

// spot is where the person is: the window in front, and the pane of each tmux client.
type spot struct {
	window raise.Spot
	panes  []viewer.Position
}

func (s spot) is(other spot) bool {
	return s.window == other.window && slices.Equal(s.panes, other.panes)
}

// next is Focus without a target: each alert in turn, and then back.
func (r *Router) next(ctx context.Context) (session.Result, error) {
	t, status := &r.tour, r.deck.Status()
	alerts := slices.DeleteFunc(status.Waiting(), func(a session.Alert) bool { return status.Find(a.Session).Muted })
	here := r.here(ctx)
	if len(alerts) == 0 {
		if !here.is(t.arrived) { // they have gone elsewhere by themselves
			*t = tour{}
		}
		if t.origin.is(spot{}) && status.Blocked() > 0 {
			return session.Result{}, errOnlyMuted
		}
		return t.back(ctx)
	}
	if !here.is(t.arrived) || time.Since(t.pressed) > settledAfter { // the person has moved on
		*t = tour{origin: here}
	}
	left := slices.DeleteFunc(slices.Clone(alerts), func(a session.Alert) bool {
		return slices.ContainsFunc(t.visited, func(v session.Alert) bool { return v.Session == a.Session && v.Since.Equal(a.Since) })
	})
	if len(left) == 0 && !t.origin.is(spot{}) {
		return t.back(ctx)
	} else if len(left) == 0 {
		left, t.visited = alerts, nil
	}
	// One that the person has been to before, and left waiting, comes last.
	a := left[max(0, slices.IndexFunc(left, func(a session.Alert) bool { return !a.Hushed }))]
	result, err := r.deck.Do(ctx, session.Intent{Op: session.OpFocus, Target: a.Session})
	t.visited, t.arrived, t.pressed = append(t.visited, a), r.here(ctx), time.Now()
	return result, err
}

func (r *Router) here(ctx context.Context) spot {
	status := r.deck.Status()
	if status.Demo {
		return spot{}
	}
	panes, terminal := viewer.Positions(ctx, status.Sessions)
	return spot{raise.Front(ctx, terminal), panes}
}

// back ends the tour.
func (t *tour) back(ctx context.Context) (session.Result, error) {
	origin := t.origin
	if *t = (tour{}); origin.is(spot{}) {
		return session.Result{}, errNobodyWaits
	}
	paneErr := viewer.Restore(ctx, origin.panes)
	windowErr := origin.window.Return(ctx)
	switch {
	case windowErr == nil:
		return session.Result{Message: "Back where you were", Reached: session.ReachedWindow}, nil
	case paneErr == nil && len(origin.panes) > 0:
		return session.Result{Message: "Back in your pane", Reached: session.ReachedPane}, nil
	}
	return session.Result{}, fmt.Errorf("cannot go back to where you were: %w", cmp.Or(paneErr, windowErr))
}
