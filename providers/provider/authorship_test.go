package provider

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAProcessThatWasSilentWhileAFileGrewDidNotWriteIt(t *testing.T) {
	dir, now, count, size := t.TempDir(), time.Now(), int64(1), 0
	path := filepath.Join(dir, "a")
	a := Authorship{Written: func() int64 { return count }}
	look := func(want Writer, foreign bool) {
		t.Helper()
		a.Observe(dir, now)
		if a.Of(path) != want || a.Foreign(path) != foreign || a.Exclusions().Covers(path) != (want == RuledOut) {
			t.Fatalf("got %+v, want %v", a.files[path], want)
		}
		now = now.Add(countDelay)
	}
	grow := func(counted int64) {
		size += 100
		count += counted
		if err := os.WriteFile(path, make([]byte, size), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	grow(0)
	look(Unseen, false)
	count += 9000 // it draws, before the file grows
	look(Unseen, false)
	grow(8)
	look(Pending, false)
	look(RuledOut, true)
	grow(100)
	look(Possible, true)
	grow(0)
	look(Pending, true)
	count += 100 // the system counts late
	look(Possible, false)
	count = 0
	look(Unseen, false)
}
