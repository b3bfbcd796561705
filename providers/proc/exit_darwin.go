package proc

import (
	"context"
	"errors"

	"golang.org/x/sys/unix"

	"agentdeck/core/session"
)

// awaitExit blocks until the process or ctx ends, unless the kernel refuses the watch.
func awaitExit(ctx context.Context, key session.Key) Exit {
	queue, err := unix.Kqueue()
	if err != nil {
		return UnknownExit
	}
	defer unix.Close(queue)
	_, err = unix.Kevent(queue, []unix.Kevent_t{
		{Ident: uint64(key.PID), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT | unix.NOTE_EXITSTATUS},
		{Filter: unix.EVFILT_USER, Flags: unix.EV_ADD},
	}, nil, nil)
	if err != nil || gone(key) {
		return UnknownExit
	}
	defer interruptible(ctx, func() {
		_, _ = unix.Kevent(queue, []unix.Kevent_t{{Filter: unix.EVFILT_USER, Fflags: unix.NOTE_TRIGGER}}, nil, nil)
	})()
	events := make([]unix.Kevent_t, 1)
	for {
		_, err := unix.Kevent(queue, nil, events, nil)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil || events[0].Filter != unix.EVFILT_PROC {
			return UnknownExit
		}
		return exitOf(unix.WaitStatus(events[0].Data))
	}
}
