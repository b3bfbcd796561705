package proc

import (
	"context"

	"golang.org/x/sys/windows"

	"agentdeck/core/session"
)

// awaitExit blocks until the process or ctx ends, unless the system refuses the wait.
func awaitExit(ctx context.Context, key session.Key) Exit {
	process, err := open(key.PID)
	if err != nil {
		return UnknownExit
	}
	defer windows.CloseHandle(process) //nolint:errcheck // nothing depends on it
	cancelled, err := windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		return UnknownExit
	}
	defer windows.CloseHandle(cancelled) //nolint:errcheck // nothing depends on it
	defer interruptible(ctx, func() { _ = windows.SetEvent(cancelled) })()
	if gone(key) {
		return UnknownExit
	}
	event, err := windows.WaitForMultipleObjects([]windows.Handle{process, cancelled}, false, windows.INFINITE)
	if err != nil || event != windows.WAIT_OBJECT_0 {
		return UnknownExit
	}
	var code uint32
	if err := windows.GetExitCodeProcess(process, &code); err != nil {
		return UnknownExit
	}
	if code == 0 || windows.NTStatus(code) == windows.STATUS_CONTROL_C_EXIT { // which a closed console gives too
		return Quit
	}
	return Failed
}
