package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/daemon"
	"agentdeck/app/desktop"
	"agentdeck/app/self"
	"agentdeck/app/workspace"
	"agentdeck/providers/multiplexer"
)

// Launch starts all that is not yet running: the workspace with its coordinator, and on a desktop, the app.
func Launch(ctx context.Context, o Options) (multiplexer.Workspace, error) {
	d, err := o.daemonOptions(refuseMissing, 0)
	if err != nil {
		return multiplexer.Workspace{}, err
	}
	w, err := findWorkspace() // before another version is stopped
	if err != nil {
		return w, err
	}
	t, err := stopOtherVersion(ctx, d.Paths)
	if err != nil {
		return w, err
	}
	if t != nil {
		defer t.lock.Release()
	}
	if err := openWorkspace(ctx, d); err != nil {
		return w, err
	}
	if _, err := d.Config.Settings(d.Paths.Rules()); err != nil {
		o.Warn(err)
	}
	err = desktop.StartInTray(ctx, d.Paths, d.Config.Flags()...)
	replacedApp := t != nil && t.hadApp
	trayExpected := replacedApp || !errors.Is(err, desktop.ErrNoDesktop)
	if err != nil && trayExpected {
		o.Warn(fmt.Errorf("the tray and notifications are not started: %w", err))
	}
	return w, nil
}

func findWorkspace() (multiplexer.Workspace, error) {
	w, err := multiplexer.FindWorkspace(config.TmuxDir())
	if err != nil {
		return w, fmt.Errorf("%w; agentdeck alone runs without it", err)
	}
	return w, nil
}

// openWorkspace returns once a coordinator answers.
func openWorkspace(ctx context.Context, d daemon.Options) error {
	w, err := findWorkspace()
	if err != nil {
		return err
	}
	program, err := self.Path()
	if err != nil {
		return err
	}
	argv := append([]string{program, "supervise", "--", program, "daemon", "--supervised"}, d.Config.Flags()...)
	if err := workspace.Open(ctx, w, d.Paths, argv); err != nil {
		return err
	}
	err = client.New(d.Paths).AwaitStart(ctx)
	if errors.Is(err, client.ErrNotRunning) {
		return errors.New("the coordinator does not start; see why with: tmux attach -t " + multiplexer.WorkspaceName + ":0")
	}
	return err
}
