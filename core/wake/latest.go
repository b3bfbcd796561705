package wake

import "sync/atomic"

// Latest holds the newest of a series of values, for any number of readers. A slow reader skips to the newest.
// The zero Latest is not ready for use: Store must be called first, and by one goroutine at a time.
type Latest[T any] struct {
	version atomic.Pointer[version[T]]
}

type version[T any] struct {
	value    T
	replaced chan struct{}
}

// Store replaces the value, which must not change afterwards, and wakes those who wait.
func (l *Latest[T]) Store(value T) {
	old := l.version.Swap(&version[T]{value: value, replaced: make(chan struct{})})
	if old != nil {
		close(old.replaced)
	}
}

// Load returns the value, and a channel that is closed once there is a newer one.
func (l *Latest[T]) Load() (value T, replaced <-chan struct{}) {
	v := l.version.Load()
	return v.value, v.replaced
}
