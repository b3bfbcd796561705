//go:build !linux

package paths

// Windows lets nobody delete a lock that is held. On macOS a second holder can start, and [Listener.Maintain] then ends the first.

func (Endpoint) lockHome() (unlockHome func()) { return func() {} }

func (Endpoint) homeLocked() bool { return false }
