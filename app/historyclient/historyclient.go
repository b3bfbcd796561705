// Package historyclient reads and clears the history, whether or not AgentDeck is running.
package historyclient

import (
	"context"
	"errors"
	"time"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/dispatch"
	"agentdeck/app/historydb"
	"agentdeck/app/paths"
	"agentdeck/app/settings"
	"agentdeck/core/history"
	"agentdeck/core/protocol"
)

// Read asks the coordinator. If none runs, it reads this machine's file, and lists the hosts as missing.
func Read(ctx context.Context, p paths.Paths, q history.Query) (history.Report, error) {
	report, err := protocol.History.Call(ctx, client.New(p), q)
	if !errors.Is(err, client.ErrNotRunning) {
		return report, err
	}
	s, err := config.UsualFile(p).Settings(p.Rules())
	if err != nil {
		return history.Report{}, err
	}
	if err := dispatch.Permit(protocol.History, settings.IdentifySelf(p, s, nil), q); err != nil {
		return history.Report{}, err
	}
	report, err = historydb.Read(ctx, p.History(), s.History.Keep.Duration, q, time.Now())
	if err != nil {
		return history.Report{}, err
	}
	for _, host := range s.Hosts {
		report.Merge(history.MissingReport(q, host.Name, client.ErrNotRunning))
	}
	return report, nil
}

// Clear empties the history of the named host, or with no name, this machine's.
func Clear(ctx context.Context, p paths.Paths, host string) error {
	_, err := protocol.ClearHistory.Call(ctx, client.New(p), host)
	if host != "" || !errors.Is(err, client.ErrNotRunning) {
		return err
	}
	s, _ := config.UsualFile(p).Settings(p.Rules()) // the rules alone say who is an agent, and a mistake in the config leaves those
	if err := dispatch.Permit(protocol.ClearHistory, settings.IdentifySelf(p, s, nil), ""); err != nil {
		return err
	}
	return historydb.Clear(ctx, p.History(), time.Now())
}
