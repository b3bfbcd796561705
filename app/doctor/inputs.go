package doctor

import (
	"context"
	"errors"

	"agentdeck/app/approval"
	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/integration"
	"agentdeck/app/paths"
	"agentdeck/app/self"
	"agentdeck/core/deck"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/catalog"
)

// inputs are what the checks share. They are read once, before any check runs.
type inputs struct {
	integration.Setup
	configFile          string
	configErr, rulesErr error
	// settings are as the file has them. Those in waiting are not approved, and are not tried.
	settings   config.Config
	waiting    []protocol.ConfigChange
	waitingErr error

	// statusErr says why the coordinator gave no status, gaps or tasks.
	statusErr error
	status    deck.Status
	// versionMismatch says so if the coordinator is not of this version.
	versionMismatch string
	gaps            []session.Gap
	tasks           []protocol.TaskInfo

	testPush bool
}

func readInputs(ctx context.Context, p paths.Paths, file config.File, o Options) (*inputs, error) {
	in := &inputs{configFile: file.Path, testPush: o.TestPush}
	clis, rulesErr := catalog.Load(p.Rules())
	in.rulesErr = rulesErr
	in.settings, in.configErr = file.Load(clis.Check)
	in.statusErr = in.askCoordinator(ctx, client.New(p))
	frozen := errors.Is(in.statusErr, client.ErrFrozen)
	if frozen && o.Frozen != nil {
		o.Frozen()
	}
	setup, err := integration.NewSetup(p, clis, in.settings, in.status.Sessions)
	if err != nil {
		return nil, err
	}
	in.Setup = setup
	needsApproval := len(in.settings.Grants)+len(in.settings.Hosts)+len(in.settings.Push) > 0
	switch {
	case needsApproval && frozen:
		in.waitingErr = client.ErrFrozen
	case needsApproval:
		in.waiting, in.waitingErr = approval.Waiting(ctx, p, file)
	}
	return in, nil
}

func (in *inputs) askCoordinator(ctx context.Context, c protocol.Caller) (err error) {
	in.status, err = client.Status(ctx, c)
	if err != nil {
		return err
	}
	in.versionMismatch = self.VersionMismatch(in.status.AppVersion)
	in.gaps, err = protocol.Gaps.Call(ctx, c, protocol.None{})
	if err != nil {
		return err
	}
	in.tasks, err = protocol.TaskList.Call(ctx, c, protocol.None{})
	return err
}
