package desktop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	"agentdeck/app/detach"
	"agentdeck/app/paths"
	"agentdeck/app/self"
	"agentdeck/ui/login"
	"agentdeck/ui/notify"
	"agentdeck/ui/window"
)

// ErrNoDesktop means that this process was not started where an app could show anything.
var ErrNoDesktop = errors.New("there is no desktop here")

// StartInTray starts the app in the background with the given flags, unless one is on this desktop already.
func StartInTray(ctx context.Context, p paths.Paths, flags ...string) error {
	if !login.Graphical() {
		return ErrNoDesktop
	}
	if window.Check() != nil && !showsWithoutWindow() {
		return ErrNoDesktop
	}
	if Check(ctx, p) == nil {
		return nil
	}
	cmd, err := self.Command(append([]string{"--hidden"}, flags...)...)
	if err != nil {
		return err
	}
	cmd.Args[0] = os.Args[0]
	cmd.Dir = p.Home
	cmd.SysProcAttr = detach.Attr()
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot start the tray: %w", err)
	}
	go func() { _ = cmd.Wait() }() // it reports to the log
	return nil
}

// showsWithoutWindow reports whether a tray icon or notifications can show. macOS and Windows have a tray on every desktop.
func showsWithoutWindow() bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return login.Graphical()
	}
	return notify.Check() == nil
}
