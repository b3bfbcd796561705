package providers

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agentdeck/providers/tail"
)

// Files is the program's one watcher of files.
type Files struct{ watcher *tail.Watcher }

// NewFiles returns a watcher that works until ctx ends.
func NewFiles(ctx context.Context) Files { return Files{tail.NewWatcher(ctx)} }

// Changes yields whenever one of the files or folders has changed since the
// call, once settle has passed. They need not exist. It ends with ctx.
func (f Files) Changes(ctx context.Context, settle time.Duration, paths ...string) iter.Seq[struct{}] {
	last := stamp(paths)
	return func(yield func(struct{}) bool) {
		sub := f.watcher.Subscribe()
		defer sub.Close()
		for {
			sub.Watch(paths...)
			select {
			case <-ctx.Done():
				return
			case <-sub.C:
			}
			if stamp(paths) == last {
				continue
			}
			time.Sleep(settle)
			if last = stamp(paths); !yield(struct{}{}) {
				return
			}
		}
	}
}

// Recheck has each [Files.Changes] of path look at it again.
func (f Files) Recheck(path string) { f.watcher.Wake(path) }

// stamp changes when one of the files, or a file in one of the folders, does.
func stamp(paths []string) string {
	var b strings.Builder
	note := func(path string) {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&b, path, info.Size(), info.Mode(), info.ModTime().UnixNano())
		}
	}
	for _, path := range paths {
		note(path)
		entries, _ := os.ReadDir(path) // a file has none
		for _, entry := range entries {
			note(filepath.Join(path, entry.Name()))
		}
	}
	return b.String()
}
