package tail

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"agentdeck/core/wake"

	"github.com/fsnotify/fsnotify"
)

const (
	// sweepEvery makes up for lost events.
	sweepEvery = 30 * time.Second
	// sweepTurns is how many subscriptions a sweep wakes, in turn, though their paths look the same.
	sweepTurns = 3
	// pollEvery serves subscriptions that can get no events.
	pollEvery = 500 * time.Millisecond
)

// Watcher shares one fsnotify watcher among all who wait for files.
type Watcher struct {
	events *fsnotify.Watcher // nil if everything is polled

	mu   sync.Mutex                        // guards the rest, and each Subscription's targets, stamps and written
	subs []*Subscription                   // in the order of their turns
	dirs map[string]map[*Subscription]bool // who needs each watched folder
	seen map[string]os.FileInfo            // which folder had each of those names when its watch was added
}

// NewWatcher returns a watcher that works until ctx ends.
func NewWatcher(ctx context.Context) *Watcher {
	w := &Watcher{dirs: map[string]map[*Subscription]bool{}, seen: map[string]os.FileInfo{}}
	// macOS opens every file in a watched folder, and Windows does not report
	// appends to a file that is held open.
	if runtime.GOOS == "linux" {
		w.events, _ = fsnotify.NewWatcher() // out of instances, it is nil
	}
	if w.events != nil {
		go w.dispatch(ctx)
	}
	return w
}

func (w *Watcher) dispatch(ctx context.Context) {
	defer w.events.Close()
	sweep := time.NewTicker(sweepEvery)
	defer sweep.Stop()
	failed := w.drainErrors()
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-w.events.Events:
			w.route(event)
		case <-failed: // events may have been lost
			w.wakeAll()
		case <-sweep.C:
			w.sweep()
		}
	}
}

// drainErrors returns a channel that receives after each error. Errors coalesce. fsnotify sends some
// while it holds its own lock, which a holder of w.mu may be waiting for, so their reader must never need w.mu.
func (w *Watcher) drainErrors() <-chan struct{} {
	failed := wake.NewSignal()
	go func() {
		for range w.events.Errors {
			failed.Notify()
		}
	}()
	return failed
}

func (w *Watcher) route(event fsnotify.Event) {
	// Run as root, SQLite sets the owner of a database's log whenever it opens it, so a reader would wake itself for ever.
	if event.Op == fsnotify.Chmod && strings.HasSuffix(event.Name, "-wal") {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if event.Has(fsnotify.Remove | fsnotify.Rename) {
		w.forget(event.Name)
	}
	dir := filepath.Dir(event.Name)
	name := filepath.Base(event.Name)
	for s := range w.dirs[dir] {
		for i, t := range s.targets {
			switch t {
			case target{dir: dir, name: name}:
				s.C.Notify()
			case target{dir: dir, name: ""}:
				s.written.add(s.stamps[i].path, name)
				s.C.Notify()
			}
		}
	}
}

// forget drops the watch of a folder that has gone, and wakes those who needed it. It needs the lock.
func (w *Watcher) forget(dir string) {
	subs, watched := w.dirs[dir]
	if !watched {
		return
	}
	for s := range subs {
		s.notifyAll()
	}
	delete(w.dirs, dir)
	delete(w.seen, dir)
	_ = w.events.Remove(dir) // mostly the watch went with the folder
}

// Wake wakes those who watch path, for a change that gives them no event, such as the move of a folder above it.
func (w *Watcher) Wake(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, s := range w.subs {
		if slices.ContainsFunc(s.stamps, func(watched *stamp) bool { return watched.path == path }) {
			s.notifyAll()
		}
	}
}

func (w *Watcher) wakeAll() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, s := range w.subs {
		s.notifyAll()
	}
}

// sweep wakes those whose turn it is, and those whose paths have changed since the last sweep.
func (w *Watcher) sweep() {
	w.mu.Lock()
	turns := min(sweepTurns, len(w.subs))
	stamps := map[*Subscription][]*stamp{}
	for i, s := range w.subs {
		stamps[s] = s.stamps
		if i < turns {
			s.notifyAll()
		}
	}
	w.subs = slices.Concat(w.subs[turns:], w.subs[:turns])
	w.mu.Unlock() // a file system may hang
	for s, all := range stamps {
		for _, last := range all {
			now := stampOf(last.path)
			if *now != *last {
				last.size = now.size
				last.modified = now.modified
				s.wake()
			}
		}
	}
}

// stamp is how a path looked. Once it is made, only the sweep may change it.
type stamp struct {
	path           string
	size, modified int64
}

func stampOf(path string) *stamp {
	info, err := os.Stat(path)
	if err != nil {
		return &stamp{path: path}
	}
	return &stamp{path: path, size: info.Size(), modified: info.ModTime().UnixNano()}
}

// Subscription tells one goroutine when to read its files again.
type Subscription struct {
	// C receives after a watched path may have changed. Changes coalesce.
	C wake.Signal

	w       *Watcher
	targets []target
	stamps  []*stamp // one for each of targets
	written Written
	poll    *time.Timer
}

// target is one entry of a folder that exists, or with no name, all its entries.
type target struct{ dir, name string }

// Subscribe returns a subscription that watches nothing yet.
func (w *Watcher) Subscribe() *Subscription {
	s := &Subscription{C: wake.NewSignal(), w: w}
	s.poll = time.AfterFunc(pollEvery, s.wake)
	s.poll.Stop()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.subs = append(w.subs, s)
	return s
}

// Watch replaces the watched paths: files, folders (their direct entries), or
// paths that do not exist yet. Call it after each read, and before waiting on C.
func (s *Subscription) Watch(paths ...string) {
	targets := make([]target, len(paths))
	stamps := make([]*stamp, len(paths))
	folders := make([]os.FileInfo, len(paths))
	for i, path := range paths {
		targets[i] = locate(path)
		folders[i], _ = os.Stat(targets[i].dir) // if it has just gone, adding its watch fails too
		at := slices.IndexFunc(s.stamps, func(old *stamp) bool { return old.path == path })
		if at >= 0 {
			stamps[i] = s.stamps[at]
		} else {
			stamps[i] = stampOf(path)
		}
	}
	w := s.w
	w.mu.Lock()
	defer w.mu.Unlock()
	for i, t := range targets {
		// No event tells of a folder that moved with its parent, or was removed while a process was in it.
		if !os.SameFile(w.seen[t.dir], folders[i]) {
			w.forget(t.dir)
		}
		if w.dirs[t.dir][s] && slices.Contains(s.targets, t) {
			continue // it is watched already
		}
		getsEvents := w.add(t.dir, folders[i], s)
		if getsEvents {
			s.notifyAll() // it may have changed between the read and the watch
		} else {
			s.written = Written{}
			s.poll.Reset(pollEvery)
		}
	}
	for _, old := range s.targets {
		if !slices.ContainsFunc(targets, func(t target) bool { return t.dir == old.dir }) {
			w.remove(old.dir, s)
		}
	}
	s.targets = targets
	s.stamps = stamps
}

// Close ends the subscription.
func (s *Subscription) Close() {
	s.Watch()
	s.poll.Stop()
	s.w.mu.Lock()
	defer s.w.mu.Unlock()
	s.w.subs = slices.DeleteFunc(s.w.subs, func(other *Subscription) bool { return other == s })
}

// add watches a folder for a subscription, and reports whether that will give events. It needs the lock.
func (w *Watcher) add(dir string, folder os.FileInfo, s *Subscription) bool {
	if w.dirs[dir] == nil {
		if w.events == nil {
			return false
		}
		if err := w.events.Add(dir); err != nil {
			return false
		}
		w.dirs[dir] = map[*Subscription]bool{}
		w.seen[dir] = folder
	}
	w.dirs[dir][s] = true
	return true
}

func (w *Watcher) remove(dir string, s *Subscription) {
	delete(w.dirs[dir], s)
	if len(w.dirs[dir]) == 0 {
		w.forget(dir)
	}
}

// locate finds the nearest existing folder whose events tell of path.
func locate(path string) target {
	name := ""
	for {
		parent := filepath.Dir(path)
		resolved := ""
		info, err := os.Stat(path)
		if err == nil {
			resolved, err = filepath.EvalSymlinks(path)
		}
		switch {
		case err == nil && info.IsDir():
			return target{dir: resolved, name: name}
		case err == nil:
			return target{dir: filepath.Dir(resolved), name: filepath.Base(resolved)}
		case parent == path:
			return target{dir: path, name: name}
		}
		path, name = parent, filepath.Base(path)
	}
}
