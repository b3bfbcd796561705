package daemon

import (
	"context"

	"agentdeck/app/control"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

func (d *daemon) viewed(ctx context.Context, ids []string) ([]string, error) {
	if d.Demo {
		return nil, nil
	}
	return control.Viewed(ctx, d.Coordinator, ids), nil
}

func (d *daemon) hotkeyProblem(_ context.Context, problem string) (protocol.None, error) {
	const limit = 200
	d.Annotate(func(s *session.Snapshot) { s.HotkeyProblem = session.Printable(problem, limit) })
	return protocol.None{}, nil
}
