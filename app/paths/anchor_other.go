//go:build !linux

package paths

// Windows lets nobody delete a lock that is held. On macOS a second holder can start, and [Held.Keep] then ends the first.

func (Door) anchor() (unanchor func()) { return func() {} }

func (Door) anchored() bool { return false }
