package viewer

import (
	"context"
	"slices"
	"time"

	"agentdeck/core/attention"
	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/terminal"
)

// Desktop answers for the desktop that shows a terminal. With no proof, its answers are no.
type Desktop struct {
	// InFront reports whether the terminal's window has the focus, and Present whether someone is there.
	InFront, Present func(context.Context, session.Terminal) bool
}

func (d Desktop) showsProcess(ctx context.Context, key session.Key) bool {
	p, err := proc.Again(key)
	if err != nil || !onlyTab(p.PID) {
		return false
	}
	t := *terminalOf(p.PID, p.TTY)
	t.LastInput = proc.LastInput(p.TTY)
	return d.InFront(ctx, t) && d.Present(ctx, t)
}

// Viewed returns those of the sessions that the person is provably looking at: each is
// the active pane, or the program, of a terminal that has the focus and someone at it.
func Viewed(ctx context.Context, kinds terminal.Kinds, sessions []*session.Session, d Desktop) []*session.Session {
	clients := map[string][]terminal.Client{} // by the server's address
	var viewed []*session.Session
	for _, s := range sessions {
		ref := outermost(s)
		if ref.IsZero() {
			if d.showsProcess(ctx, s.Key) {
				viewed = append(viewed, s)
			}
			continue
		}
		if _, ok := clients[ref.Server]; !ok {
			clients[ref.Server] = clientsOf(ctx, kinds, ref)
		}
		showsIt := func(c terminal.Client) bool { return c.Pane == ref.Pane && d.showsClient(ctx, c) }
		if slices.ContainsFunc(clients[ref.Server], showsIt) {
			viewed = append(viewed, s)
		}
	}
	return viewed
}

func (d Desktop) showsClient(ctx context.Context, c terminal.Client) bool {
	if c.ReportsFocus && !c.Focused {
		return false
	}
	if !c.ReportsFocus && !onlyTab(c.PID) {
		return false
	}
	t := *terminalOf(c.PID, c.TTY)
	t.LastInput = c.LastInput
	// A client starts as focused, and stays so if its terminal never says otherwise. So its word needs input to back it.
	inUse := c.ReportsFocus && attention.Presence{LastInput: c.LastInput}.Present(time.Now())
	return (inUse || d.InFront(ctx, t)) && d.Present(ctx, t)
}

// onlyTab reports whether pid's terminal is the only one that its emulator has.
// With more, a window in front does not say which of them is seen.
func onlyTab(pid int) bool {
	chain := proc.Lineage(pid)
	emulator := slices.IndexFunc(chain, func(p proc.Process) bool { return p.TTY != chain[0].TTY })
	return emulator >= 0 && chain[0].TTY != "" && !proc.HasOtherTerminal(chain[emulator], chain[0].TTY)
}
