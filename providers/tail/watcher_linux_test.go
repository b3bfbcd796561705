package tail

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// fsnotify's own lock cannot be taken from here, so the test sends the errors, while the watcher's is held as in an Add.
func TestErrorsAreReadWhileAWatchIsAdded(t *testing.T) {
	w := NewWatcher(t.Context())
	s := w.Subscribe()
	defer s.Close()
	w.mu.Lock()
	for i := range 5 {
		select {
		case w.events.Errors <- errors.New("no such watch"):
		case <-time.After(20 * time.Second):
			w.mu.Unlock()
			t.Fatalf("error %d is never read", i)
		}
	}
	w.mu.Unlock()
	awaitWake(t, s)
}

func TestAFolderIsWatchedAgainAfterItsParentWasReplaced(t *testing.T) {
	parent := filepath.Join(t.TempDir(), "parent")
	dir := filepath.Join(parent, "dir")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	w := NewWatcher(t.Context())
	s := w.Subscribe()
	defer s.Close()
	s.Watch(dir)
	awaitWake(t, s)
	if err := errors.Join(os.Rename(parent, parent+".old"), os.MkdirAll(dir, 0o700)); err != nil {
		t.Fatal(err)
	}
	w.Wake(dir)
	awaitWake(t, s)
	s.Watch(dir)
	awaitWake(t, s)
	if err := os.WriteFile(filepath.Join(dir, "new"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	awaitWake(t, s)
}

// awaitWake gives up before a sweep could do the waking.
func awaitWake(t *testing.T, s *Subscription) {
	t.Helper()
	select {
	case <-s.C:
	case <-time.After(sweepEvery / 2):
		t.Fatal("it was not woken")
	}
}
