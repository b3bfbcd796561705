package tail

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/tidwall/gjson"

	"agentdeck/core/wake"
)

// numbers is a log of {"n": …} records.
type numbers []int64

func (l *numbers) Reset() { *l = nil }

func (l *numbers) Record(line []byte) bool {
	n := gjson.GetBytes(line, "n")
	if n.Exists() {
		*l = append(*l, n.Int())
	}
	return n.Exists()
}

func write(t testing.TB, path string, flag int, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|flag, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if _, err := f.WriteString(text); err != nil {
		t.Fatal(err)
	}
}

func TestFileReadsEachRecordOnce(t *testing.T) {
	f := File{Path: filepath.Join(t.TempDir(), "log")}
	var log numbers
	padded := func(n string, size int) string { return `{"pad":"` + strings.Repeat("x", size) + `","n":` + n + "}\n" }
	huge := padded("0", maxRecord)
	for _, step := range []struct {
		name    string
		flag    int
		text    string
		want    numbers
		skipped int
	}{
		{"a half-written line waits", os.O_APPEND, "{\"n\":1}\r\n\n{\"n\"", numbers{1}, 0},
		{"and counts once whole", os.O_APPEND, ":2}\n", numbers{1, 2}, 0},
		{"bad records are counted", os.O_APPEND, "{\"n\":\n[1]\n\x00\n{\"new\":0}\n{\"n\":3}\n", numbers{1, 2, 3}, 4},
		{"a long line is read", os.O_APPEND, padded("4", 1<<20), numbers{1, 2, 3, 4}, 4},
		{"a huge line is skipped", os.O_APPEND, huge[:maxRecord+5], numbers{1, 2, 3, 4}, 5},
		{"to its end", os.O_APPEND, huge[maxRecord+5:] + "{\"n\":5}\n", numbers{1, 2, 3, 4, 5}, 5},
		{"a cut record does not take the next with it", os.O_APPEND, `{"a":{"n":0},"b":"cu{"c":{"n":0},"n":9}` + "\n" + `{"a":{"n":0}` + "\n", numbers{1, 2, 3, 4, 5, 9}, 7},
		{"a truncated file is read again", os.O_TRUNC, "{\"n\":6}\n", numbers{6}, 0},
		{"as is one rewritten longer", os.O_TRUNC, "{\"n\":7}\n{\"n\":8}\n", numbers{7, 8}, 0},
	} {
		write(t, f.Path, step.flag, step.text)
		if err := f.Read(t.Context(), &log); err != nil || !slices.Equal(log, step.want) || f.Skipped != step.skipped {
			t.Fatalf("%s: got %v with %d skipped (%v), want %v with %d", step.name, log, f.Skipped, err, step.want, step.skipped)
		}
	}
}

func TestFollowReadsTheEndOfALongFileFirst(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	write(t, path, 0, "{\"n\":1}\n")
	var log numbers
	short := File{Path: path}
	if short.Preview(t.Context(), &log) {
		t.Error("a short file was previewed")
	}
	write(t, path, os.O_APPEND, strings.Repeat(" ", 16*previewSize)+"{\"n\":2}\n{\"n\":3}\n")
	long := File{Path: path}
	for i, want := range []numbers{{3}, {1, 3}, {1, 3}} {
		if err := long.Follow(t.Context(), &log); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(log, want) || long.Partial() != (i == 0) {
			t.Errorf("call %d gave %v, partial %v; want %v", i+1, log, long.Partial(), want)
		}
	}
}

func FuzzFileReadsTheSameHoweverItIsCut(f *testing.F) {
	f.Add([]byte("{\"n\":1}\nx\n{\"n\":2}\n"), 3)
	f.Fuzz(func(t *testing.T, data []byte, cut int) {
		cut = min(max(cut, 0), len(data))
		pieces := File{Path: filepath.Join(t.TempDir(), "log")}
		whole := pieces
		var a, b numbers
		for _, piece := range [][]byte{data[:cut], data[cut:]} {
			write(t, pieces.Path, os.O_APPEND, string(piece))
			if err := pieces.Read(t.Context(), &a); err != nil {
				t.Fatal(err)
			}
		}
		if err := whole.Read(t.Context(), &b); err != nil || !slices.Equal(a, b) || pieces.Skipped != whole.Skipped {
			t.Errorf("in pieces %v and %d skipped, whole %v and %d (%v)", a, pieces.Skipped, b, whole.Skipped, err)
		}
	})
}

func TestASweepWakesThoseWhoseFilesChangedAndTheRestInTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // where time stands still, nothing is polled
		w, dir := new(Watcher), t.TempDir()
		var subs []*Subscription
		for i := range 3 * sweepTurns {
			subs = append(subs, w.Subscribe())
			defer subs[i].Close()
			subs[i].Watch(filepath.Join(dir, strconv.Itoa(i)))
		}
		write(t, filepath.Join(dir, strconv.Itoa(len(subs)-1)), 0, "no event tells of this")
		for round := range 4 {
			w.sweep()
			for i, s := range subs {
				want := i/sweepTurns == round%3 || round == 0 && i == len(subs)-1
				if woken := len(s.C) > 0; woken != want {
					t.Fatalf("sweep %d woke subscription %d: %v", round, i, woken)
				} else if woken {
					<-s.C
				}
			}
		}
	})
}

func TestOpeningADatabaseWakesNobody(t *testing.T) {
	s := &Subscription{C: wake.NewSignal(), targets: []target{{"home", "db-wal"}}}
	w := &Watcher{dirs: map[string]map[*Subscription]bool{"home": {s: true}}}
	for want, op := range []fsnotify.Op{fsnotify.Chmod, fsnotify.Write} {
		if w.route(fsnotify.Event{Name: filepath.Join("home", "db-wal"), Op: op}); len(s.C) != want {
			t.Errorf("%v woke its reader %d times", op, len(s.C))
		}
	}
}

func TestWatcherFollowsAFileThroughItsWholeLife(t *testing.T) {
	polled := new(Watcher)
	for name, w := range map[string]*Watcher{"events": NewWatcher(t.Context()), "no watches left": polled} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			path := filepath.Join(root, "not", "yet", "log")
			sub := w.Subscribe()
			defer sub.Close()
			for _, change := range []struct {
				want string
				make func()
			}{
				{"made", func() { write(t, path, 0, "made") }},
				{"made, grown", func() { write(t, path, os.O_APPEND, ", grown") }},
				{"renamed over", func() {
					write(t, filepath.Join(root, "new"), 0, "renamed over")
					_ = os.Rename(filepath.Join(root, "new"), path)
				}},
				{"", func() { _ = os.RemoveAll(filepath.Join(root, "not")) }},
				{"made again", func() { write(t, path, 0, "made again") }},
			} {
				sub.Watch(path)
				for len(sub.C) > 0 {
					<-sub.C
					sub.Watch(path)
				}
				change.make()
				for seen := false; !seen; sub.Watch(path) {
					select {
					case <-sub.C:
					case <-time.After(sweepEvery * 2 / 3):
						t.Fatalf("never woken for %q", change.want)
					}
					data, _ := os.ReadFile(path)
					seen = bytes.Equal(data, []byte(change.want))
				}
			}
		})
	}
}
