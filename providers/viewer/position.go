package viewer

import (
	"context"
	"errors"
	"slices"

	"agentdeck/core/session"
	"agentdeck/providers/multiplexer"
)

// Position is the pane that one tmux client shows.
type Position struct {
	socket string
	client int
	pane   string
}

// Positions returns what each client of the sessions' tmux servers shows, sorted by the client's PID.
// last is the terminal of the most recently used client of the first server that has one, or zero.
func Positions(ctx context.Context, sessions []session.Session) (all []Position, last session.Terminal) {
	asked := map[string]bool{}
	for i := range sessions {
		s := &sessions[i]
		if s.Host != session.Local || s.TmuxSocket == "" || asked[s.TmuxSocket] {
			continue
		}
		asked[s.TmuxSocket] = true
		for _, c := range multiplexerClients(ctx, s) {
			if c.TTY == "" {
				continue
			}
			if len(all) == 0 {
				last = *terminalOf(c.PID, c.TTY)
			}
			all = append(all, Position{socket: s.TmuxSocket, client: c.PID, pane: c.Pane})
		}
	}
	slices.SortFunc(all, func(a, b Position) int { return a.client - b.client })
	return all, last
}

// Restore has each client that is still attached show its pane again.
func Restore(ctx context.Context, positions []Position) error {
	var errs []error
	for _, p := range positions {
		server, err := multiplexer.ServerAt(p.socket)
		if err == nil {
			err = server.Restore(ctx, p.client, p.pane)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
