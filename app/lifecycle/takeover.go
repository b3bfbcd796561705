package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"agentdeck/app/client"
	"agentdeck/app/daemon"
	"agentdeck/app/desktop"
	"agentdeck/app/paths"
	"agentdeck/app/self"
	"agentdeck/app/store"
)

// takeover is the time between the end of another version and the first answer of this one.
type takeover struct {
	// lock is held meanwhile, which tells waiting commands that AgentDeck is coming back.
	lock *paths.Listener
	// hadApp and hadSupervisor say what ran beside the other coordinator, and ended with it.
	hadApp, hadSupervisor bool
}

// takeOver stops any other version. The caller then starts this one, and what else had ended is started in the background.
func takeOver(ctx context.Context, d daemon.Options, warn func(error)) error {
	t, err := stopOtherVersion(ctx, d.Paths)
	if t == nil {
		return err
	}
	go func() {
		if err := t.finish(ctx, d); err != nil {
			d.Log.Warn("takeover", "error", err)
			warn(fmt.Errorf("the other version's tray or workspace has ended, and cannot be started from here: %w", err))
		}
	}()
	return nil
}

// stopOtherVersion returns once a running AgentDeck of another version has saved all and let go.
// It returns nil if it stopped none. Otherwise the caller must release the lock.
func stopOtherVersion(ctx context.Context, p paths.Paths) (*takeover, error) {
	running, err := client.Status(ctx, client.New(p))
	if err != nil {
		return nil, nil // one that does not answer is waited for, as any other
	}
	mismatch := self.VersionMismatch(running.AppVersion)
	if mismatch == "" {
		return nil, nil
	}
	if err := store.CheckFormat(p.Store()); err != nil { // then the other must stay
		return nil, err
	}
	lock, err := p.Takeover().Listen()
	if errors.Is(err, paths.ErrInUse) {
		return nil, nil // another start is at it
	}
	if err != nil {
		return nil, err
	}
	t := &takeover{lock: lock, hadApp: p.Desktop().InUse(), hadSupervisor: p.Supervisor().InUse()}
	if err := stop(ctx, p); err != nil {
		lock.Release()
		return nil, fmt.Errorf("%s, and it cannot be stopped: %w", mismatch, err)
	}
	return t, nil
}

// finish waits for this version to answer, and starts again what ended with the other.
func (t *takeover) finish(ctx context.Context, d daemon.Options) error {
	started := client.New(d.Paths).AwaitStart(ctx) == nil
	t.lock.Release()
	if !started {
		return nil // the start reports its own failure
	}
	var workspaceErr, trayErr error
	if t.hadSupervisor {
		workspaceErr = openWorkspace(ctx, d)
	}
	if t.hadApp && !d.Paths.Desktop().InUse() {
		trayErr = desktop.StartInTray(ctx, d.Paths, d.Config.Flags()...)
	}
	return errors.Join(workspaceErr, trayErr)
}
