package tail

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Changes yields whenever one of the files or folders has changed since the
// call, once settle has passed. They need not exist. It ends with ctx.
func (w *Watcher) Changes(ctx context.Context, settle time.Duration, paths ...string) iter.Seq[struct{}] {
	last := fingerprint(paths)
	return func(yield func(struct{}) bool) {
		sub := w.Subscribe()
		defer sub.Close()
		for {
			sub.Watch(paths...)
			select {
			case <-ctx.Done():
				return
			case <-sub.C:
			}
			if fingerprint(paths) == last {
				continue
			}
			time.Sleep(settle)
			last = fingerprint(paths)
			if !yield(struct{}{}) {
				return
			}
		}
	}
}

// fingerprint changes when one of the files, or a file in one of the folders, does.
func fingerprint(paths []string) string {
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
