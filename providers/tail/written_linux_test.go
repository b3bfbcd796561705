package tail

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestASubscriptionNamesWhatWasWrittenOnlyWhileItCanKnow(t *testing.T) {
	dir := t.TempDir()
	w := NewWatcher(t.Context())
	s := w.Subscribe()
	defer s.Close()
	s.TakeWritten()
	s.Watch(dir)
	awaitWake(t, s)
	if s.TakeWritten().Known() {
		t.Error("it claims to know what was written before the watch began")
	}
	if err := os.Mkdir(filepath.Join(dir, "new"), 0o700); err != nil {
		t.Fatal(err)
	}
	awaitWake(t, s)
	if got := s.TakeWritten(); !got.Known() || !slices.Equal(got.In(dir), []string{"new"}) {
		t.Errorf("got %+v", got)
	}
	w.wakeAll()
	if s.TakeWritten().Known() {
		t.Error("it claims to know what was written after events were lost")
	}
}
