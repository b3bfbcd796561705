package awake

import (
	"context"
	"runtime"

	"golang.org/x/sys/windows"

	"agentdeck/core/message"
)

// hold keeps the machine awake until release is called, or the process ends.
// It leaves the screen free to blank and lock.
func hold(context.Context) (release func(), err error) {
	const continuous, systemRequired = 0x80000000, 1
	set := windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadExecutionState")
	held := make(chan bool)
	released := make(chan struct{})
	go func() {
		runtime.LockOSThread() // the request is the thread's
		defer runtime.UnlockOSThread()
		before, _, _ := set.Call(continuous | systemRequired)
		held <- before != 0
		<-released
		_, _, _ = set.Call(continuous)
	}()
	if !<-held {
		close(released)
		return nil, message.New("not_kept_awake_windows", "cannot keep the machine awake: Windows refused")
	}
	return func() { close(released) }, nil
}
