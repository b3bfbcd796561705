package historydb

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"agentdeck/core/history"
	"agentdeck/core/message"
	"agentdeck/core/session"
)

func TestADamagedFileIsSetAside(t *testing.T) {
	for name, from := range map[string]int{"its header": 0, "its tables": 4096} {
		t.Run(name, func(t *testing.T) {
			inRig(t, func(r *rig) {
				a := r.agent("a", "c")
				a.turn(100)
				r.stop()
				data, err := os.ReadFile(r.path)
				if err != nil {
					t.Fatal(err)
				}
				copy(data[from:], bytes.Repeat([]byte("junk"), len(data)))
				if err := os.WriteFile(r.path, data, 0o600); err != nil {
					t.Fatal(err)
				}
				r.start()
				a.is(session.NeedsInput, time.Minute)
				r.has("waited 1m0s, worked 0s, 1 turns, 100 in")
				r.hasProblem(message.HistorySetAside)
				if !r.holds("junk") {
					t.Error("the damaged file is not kept")
				}
				if err := r.Clear(r.t.Context()); err != nil || r.holds("junk") {
					t.Errorf("a clear leaves the damaged file: %v", err)
				}
				r.hasProblem("")
			})
		})
	}
}

func TestWhatCannotBeWrittenIsAGapButLosesNoTokens(t *testing.T) {
	inRig(t, func(r *rig) {
		a := r.agent("a", "c")
		a.turn(100)
		a.is(session.NeedsInput, 0)
		// A folder in the file's place stands for any failure of the disk.
		r.mu.Lock()
		r.close()
		r.mu.Unlock()
		if err := errors.Join(os.Rename(r.path, r.path+".away"), os.Mkdir(r.path, 0o700)); err != nil {
			t.Fatal(err)
		}
		a.turn(20)
		r.hasProblem(message.HistoryUnwritten)
		if err := errors.Join(os.Remove(r.path), os.Rename(r.path+".away", r.path)); err != nil {
			t.Fatal(err)
		}
		a.turn(3)
		r.hasProblem("")
		r.has("waited 0s, worked 2m0s, 3 turns, 123 in")
		r.hasGaps("local not_recorded 2m0s")
	})
}

func TestADeletedFileIsBegunAgain(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows deletes no database that is open")
	}
	inRig(t, func(r *rig) {
		a := r.agent("a", "c")
		a.turn(100)
		if err := os.RemoveAll(filepath.Dir(r.path)); err != nil {
			t.Fatal(err)
		}
		a.turn(20)
		r.stop()
		r.start()
		r.has("waited 0s, worked 1m0s, 2 turns, 120 in")
	})
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	inRig(t, func(r *rig) {
		r.agent("a", "the-old-one").turn(100)
		if _, err := r.db.Exec("PRAGMA user_version = 99"); err != nil {
			t.Fatal(err)
		}
		r.stop()
		r.start()
		if _, err := r.Report(r.t.Context(), history.Query{}); !errors.Is(err, message.FormatTooNew) || !r.holds("the-old-one") {
			t.Errorf("a report gives %v", err)
		}
	})
}
