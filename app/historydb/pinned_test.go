package historydb

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentdeck/core/history"
	"agentdeck/core/session"
)

var pin = flag.String("pin", "", "write the history of this folder in ../testdata, unless it has one")

// Each release's file holds the same scripted morning, so it must give the report that a new file gives.
func TestPinnedHistoriesReadAsANewOne(t *testing.T) {
	inRig(t, func(r *rig) {
		agent := r.agent("first", "c")
		agent.facts.Title = "修复 login"
		agent.turn(100)
		r.stop()
		time.Sleep(time.Hour)
		r.start()
		agent.is(session.NeedsApproval, 3*time.Minute)
		agent.turn(20)
		agent.end()
		r.has("waited 3m0s, worked 2m0s, 2 turns, 120 in")
		r.stop()

		if *pin != "" {
			r.copyUnlessThere(r.path, filepath.Join("../testdata", *pin, "history.db"))
		}
		files, _ := filepath.Glob("../testdata/v*/history.db")
		if len(files) == 0 {
			r.t.Fatal("nothing is pinned")
		}
		for _, file := range files {
			opened := filepath.Join(r.t.TempDir(), "history.db")
			r.copyUnlessThere(file, opened)
			if diff := cmp.Diff(r.readWhole(r.path), r.readWhole(opened)); diff != "" {
				r.t.Errorf("%s (-new +pinned):\n%s", file, diff)
			}
		}
	})
}

func (r *rig) readWhole(path string) history.Report {
	r.t.Helper()
	report, err := Read(r.t.Context(), path, 90*day, history.Query{Sessions: true, Lanes: true}, time.Now())
	if err != nil {
		r.t.Fatal(err)
	}
	return report
}

func (r *rig) copyUnlessThere(from, to string) {
	r.t.Helper()
	if _, err := os.Stat(to); err == nil {
		return
	}
	data, err := os.ReadFile(from)
	if err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(to, data, 0o600); err != nil {
		r.t.Fatal(err)
	}
}
