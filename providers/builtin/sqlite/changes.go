package sqlite

import (
	"context"
	"os"
	"time"

	"agentdeck/core/wake"
	"agentdeck/providers/provider"
)

// A commit shows only after its last write to a file, so the database is read twice more after each change.
const (
	firstReread = 50 * time.Millisecond
	lastReread  = time.Second
)

// Changes says when a watcher must read a database again.
type Changes struct {
	stamps [2]stamp
	// changed is when its files last did, and failing since when it cannot be read, or zero.
	changed, failing time.Time
}

// Observe notes a change of the database at path, and returns what to wait for.
func (s *Changes) Observe(path string, now time.Time) provider.Wait {
	stamps := [2]stamp{stampOf(path), stampOf(path + "-wal")}
	if stamps != s.stamps {
		s.stamps = stamps
		s.changed = now
	}
	wait := provider.Wait{Paths: []string{path, path + "-wal"}}
	for _, reread := range []time.Time{s.changed.Add(firstReread), s.changed.Add(lastReread)} {
		if provider.Upcoming(reread, now) {
			wait.AddDeadline(reread)
		}
	}
	return wait
}

// RetryAt takes the result of a reading. After a failure that may only be a lock, it returns when to try again, and otherwise zero.
func (s *Changes) RetryAt(err error, now time.Time) time.Time {
	if err == nil {
		s.failing = time.Time{}
		return time.Time{}
	}
	if s.failing.IsZero() {
		s.failing = now
	}
	retry := s.failing.Add(lastReread)
	if !provider.Upcoming(retry, now) {
		return time.Time{}
	}
	return retry
}

// A turn writes to the database without pause, so a watcher must make its own.
const (
	pauseFactor  = 10
	longestPause = 200 * time.Millisecond
)

// Throttled follows each look with a pause in proportion to its cost.
func Throttled(look provider.Look) provider.Look {
	return func(ctx context.Context, up provider.Wakeup) (provider.Wait, error) {
		wait, err := look(ctx, up)
		if err != nil {
			return wait, err
		}
		return wait, wake.Sleep(ctx, min(pauseFactor*time.Since(up.Now), longestPause))
	}
}

// Written returns when the database at path last changed, in Unix nanoseconds, or 0 if there is none.
func Written(path string) int64 { return max(stampOf(path).written, stampOf(path+"-wal").written) }

// stamp changes when a file does.
type stamp struct {
	size, written int64
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{size: info.Size(), written: info.ModTime().UnixNano()}
}
