package daemon

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"agentdeck/app/paths"
	"agentdeck/core/message"
)

var errReplaced = message.New("lock_lost", "this AgentDeck's lock file was deleted, and another AgentDeck has started since")

// keepFiles puts back what is deleted from under the running coordinator, until ctx
// ends. restore does so for all but the socket, and reports whether anything was missing.
func (b *base) keepFiles(ctx context.Context, listener *paths.Listener, restore func(context.Context) (bool, error)) {
	failing := false
	err := listener.Maintain(ctx, func(err error) error {
		missing := false
		if err == nil {
			missing, err = restore(ctx)
		}
		if missing {
			b.Log.Warn("files were deleted from the state folder, and have been written again")
		}
		if ctx.Err() == nil && failing != (err != nil) {
			failing = err != nil
			b.problem("state folder", err)
		}
		return err
	}, b.Paths.State, b.Paths.Queue(), filepath.Dir(b.Config.Path), b.Paths.Rules())
	if err != nil {
		b.quit(errReplaced)
	}
}

// restoreFiles writes all that is missing from the state folder. Its other folders are made when they are next needed.
func (d *daemon) restoreFiles(ctx context.Context) (missing bool, err error) {
	d.files.Wake(d.Config.Path)
	d.files.Wake(d.Paths.Reports())
	if err := os.MkdirAll(d.Paths.State, 0o700); err != nil {
		return false, message.New("state_folder_not_restored", "cannot make the state folder again: {cause}", err)
	}
	if _, err := d.Paths.ClaimFolder(); err != nil {
		return false, err
	}
	logGone := d.reopenLog()
	storeGone, storeErr := d.store.Restore(ctx)
	bridgeGone, bridgeErr := d.bridge.restore()
	queueGone, queueErr := d.queue.Restore()
	foregroundErr := d.foreground.Restore()
	pushedErr := d.pushed.Restore()
	return logGone || storeGone || bridgeGone || queueGone, errors.Join(storeErr, bridgeErr, queueErr, foregroundErr, pushedErr)
}

// reopenLog reports whether the log's file is gone. The next line then makes a new one.
func (d *daemon) reopenLog() bool {
	if _, err := os.Stat(d.Paths.Log()); !errors.Is(err, os.ErrNotExist) {
		return false
	}
	d.LogFile.Close()
	return true
}
