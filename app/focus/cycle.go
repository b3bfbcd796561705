package focus

import (
	"context"
	"slices"
	"time"

	"agentdeck/core/coordinator"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/viewer"
	"agentdeck/ui/raise"
)

// settledAfter is how long the person stays where a press led, before that is the place to come back to.
const settledAfter = 5 * time.Minute

var (
	errNobodyWaits = message.New("nobody_waits", "no session is waiting for you; to go to one anyway, give its id")
	errOnlyMuted   = message.New("only_muted_wait", "only muted sessions are waiting for you; to go to one, give its id")
)

// Cycle is Focus without a target: one key goes to each alert in turn, and then back. Its calls must not overlap.
type Cycle struct {
	deck *coordinator.Coordinator

	origin    location // where to go back to
	arrived   location // where the last press led
	lastPress time.Time
	visited   []session.Alert
}

// location is where the person is: the window in front, and the pane of each tmux client.
type location struct {
	window raise.Spot
	panes  []viewer.Position
}

func (l location) equal(other location) bool {
	return l.window == other.window && slices.Equal(l.panes, other.panes)
}

func (l location) known() bool { return !l.equal(location{}) }

// NewCycle returns a cycle through the deck's alerts.
func NewCycle(deck *coordinator.Coordinator) *Cycle { return &Cycle{deck: deck} }

// Next calls focus with the next session that waits, or else goes back to where the person was.
func (c *Cycle) Next(ctx context.Context, focus func(id string) (session.Result, error)) (session.Result, error) {
	status := c.deck.Status()
	alerts := slices.DeleteFunc(status.Waiting(), func(a session.Alert) bool { return status.Find(a.Session).Muted })
	here := c.locate(ctx)
	wentElsewhere := !here.equal(c.arrived)
	if len(alerts) == 0 {
		if wentElsewhere {
			c.restart(location{})
		}
		if !c.origin.known() && status.Blocked() > 0 {
			return session.Result{}, errOnlyMuted
		}
		return c.back(ctx)
	}
	if wentElsewhere || time.Since(c.lastPress) > settledAfter {
		c.restart(here)
	}
	remaining := slices.DeleteFunc(slices.Clone(alerts), c.hasVisited)
	if len(remaining) == 0 {
		if c.origin.known() {
			return c.back(ctx)
		}
		remaining = alerts
		c.visited = nil
	}
	// One that the person has been to before, and left waiting, comes last.
	firstUnhushed := slices.IndexFunc(remaining, func(a session.Alert) bool { return !a.Hushed })
	next := remaining[max(0, firstUnhushed)]
	result, err := focus(next.Session)
	c.visited = append(c.visited, next)
	c.arrived = c.locate(ctx)
	c.lastPress = time.Now()
	return result, err
}

func (c *Cycle) restart(origin location) { *c = Cycle{deck: c.deck, origin: origin} }

func (c *Cycle) hasVisited(a session.Alert) bool {
	return slices.ContainsFunc(c.visited, func(v session.Alert) bool { return v.Session == a.Session && v.Since.Equal(a.Since) })
}

func (c *Cycle) locate(ctx context.Context) location {
	status := c.deck.Status()
	if status.Demo {
		return location{}
	}
	panes, terminal := viewer.Positions(ctx, status.Sessions)
	return location{window: raise.Front(ctx, terminal), panes: panes}
}

// back ends the cycle.
func (c *Cycle) back(ctx context.Context) (session.Result, error) {
	origin := c.origin
	c.restart(location{})
	if !origin.known() {
		return session.Result{}, errNobodyWaits
	}
	paneErr := viewer.Restore(ctx, origin.panes)
	windowErr := origin.window.Return(ctx)
	if windowErr == nil {
		return session.Result{Message: message.New("back_where_you_were", "Back where you were"), Reached: session.ReachedWindow}, nil
	}
	if paneErr != nil {
		return session.Result{}, message.New("cannot_go_back", "cannot go back to where you were: {cause}", paneErr)
	}
	if len(origin.panes) == 0 {
		return session.Result{}, message.New("cannot_go_back", "cannot go back to where you were: {cause}", windowErr)
	}
	return session.Result{Message: message.New("back_in_your_pane", "Back in your pane"), Reached: session.ReachedPane}, nil
}
