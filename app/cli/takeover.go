package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/app/daemon"
	"agentdeck/app/desktop"
	"agentdeck/app/paths"
	"agentdeck/app/store"
	"agentdeck/core/deck"
)

// otherVersion says that the running AgentDeck is not this version, or returns "" if it is.
func otherVersion(running deck.Status) string {
	if running.AppVersion == version() {
		return ""
	}
	return fmt.Sprintf("the running AgentDeck is %s, not this %s", cmp.Or(running.AppVersion, "an older version"), version())
}

// takeover is the time between the end of another version and the first answer of this one. Its door is held
// meanwhile, which tells commands that wait that AgentDeck is coming back. The zero value is no takeover.
type takeover struct {
	door *paths.Listener
	// hadApp and hadSupervisor say what ran beside the other coordinator, and ended with it.
	hadApp, hadSupervisor bool
}

// beginTakeover stops a running AgentDeck of another version, and returns once that has saved all and let go.
func beginTakeover(ctx context.Context, c *target, p paths.Paths) (takeover, error) {
	running, err := client.Status(ctx, c)
	if err != nil || otherVersion(running) == "" {
		return takeover{}, nil // one that does not answer is waited for, as any other
	}
	if err := store.CheckFormat(p.Store()); err != nil { // then the other must stay
		return takeover{}, err
	}
	door, err := p.Takeover().Listen()
	if errors.Is(err, paths.ErrInUse) {
		return takeover{}, nil // another start is at it
	}
	if err != nil {
		return takeover{}, err
	}
	t := takeover{door: door, hadApp: p.Desktop().InUse(), hadSupervisor: p.Supervisor().InUse()}
	if err := c.quit(ctx); err != nil {
		door.Release()
		return takeover{}, fmt.Errorf("%s, and it cannot be stopped: %w", otherVersion(running), err)
	}
	return t, nil
}

// finish waits for this version to answer, and starts again what ended with the other.
func (t takeover) finish(cmd *cobra.Command, o daemon.Options) {
	if t.door == nil {
		return
	}
	err := client.New(o.Paths).AwaitStart(cmd.Context())
	t.door.Release()
	if err != nil {
		return // the start reports its own failure
	}
	if t.hadSupervisor {
		err = openWorkspace(cmd.Context(), o)
	}
	if t.hadApp && !o.Paths.Desktop().InUse() {
		err = errors.Join(err, desktop.StartInTray(cmd.Context(), o.Paths, configFlags(o)...))
	}
	if err != nil {
		o.Log.Warn("takeover", "error", err)
		cmd.PrintErrln("agentdeck: the other version's tray or workspace has ended, and cannot be started from here:", err)
	}
}

// configFlags are those that give another process the same config.
func configFlags(o daemon.Options) []string {
	if o.Config.Optional {
		return nil
	}
	return []string{"--config", o.Config.Path}
}
