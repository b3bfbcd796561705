//go:build !linux

package paths

// Windows lets nobody delete a lock that is held. On macOS a second holder can start, and [Listener.Maintain] then ends the first.

func (Endpoint) anchor() (unanchor func()) { return func() {} }

func (Endpoint) anchored() bool { return false }
