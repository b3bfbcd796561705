package deck_test

import (
	"bytes"
	"flag"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/screen"
	"agentdeck/core/session"
)

var update = flag.Bool("update", false, "rewrite the golden frames and the manual's picture")

// golden reads the file at path, which -update first replaces with got.
func golden(t *testing.T, path string, got []byte) []byte {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return want
}

func TestManualShowsThePagesAsTheyAre(t *testing.T) {
	const scale, margin = 3, 12
	cell := image.Pt(screen.Width*scale+2*margin, screen.Height*scale+2*margin)
	sheet, all := image.NewGray(image.Rectangle{Max: cell.Mul(2)}), scenes()
	for i, name := range []string{"home-unread", "alert-approval", "actions", "empty"} {
		f, at := all[name].frame(), image.Pt(i%2*cell.X+margin, i/2*cell.Y+margin)
		page := f.Image(scale)
		draw.Draw(sheet, page.Rect.Add(at), page, image.Point{}, draw.Src)
	}
	var file bytes.Buffer
	if err := png.Encode(&file, sheet); err != nil {
		t.Fatal(err)
	}
	want, err := png.Decode(bytes.NewReader(golden(t, "../../docs/deck.png", file.Bytes())))
	if err != nil || !reflect.DeepEqual(want, sheet) {
		t.Errorf("docs/deck.png is out of date (error: %v); run with -update", err)
	}
}

func TestPagesMatchTheirGoldenFrames(t *testing.T) {
	for name, r := range scenes() {
		t.Run(name, func(t *testing.T) {
			path, got := filepath.Join("testdata", name+".txt"), r.frame().String()
			if got != string(golden(t, path, []byte(got))) {
				t.Errorf("the frame differs from %s; if that is meant, run with -update\n%s", path, got)
			}
		})
	}
}

func TestNextIsExactlyWhenThePictureMoves(t *testing.T) {
	for name, r := range scenes() {
		// A notice hides what moves beneath it, so start when any has gone.
		at := r.now.Add(5*time.Second + 7*ms)
		for range 120 {
			shown, next := r.drawAt(at)
			last := next.Add(-1)
			if next.IsZero() {
				last = at.Add(1000 * time.Hour)
			}
			for _, probe := range []time.Time{at.Add(last.Sub(at) / 2), last} {
				if f, _ := r.drawAt(probe); f != shown {
					t.Fatalf("%s moves by %v, but next is %v", name, probe, next)
				}
			}
			if next.IsZero() {
				break
			}
			if f, _ := r.drawAt(next); f == shown {
				t.Fatalf("%s wakes at %v for nothing", name, next)
			}
			at = next
		}
	}
}

func TestDeckAtRestSleeps(t *testing.T) {
	r := newRig(agent("pi-1", "docs", session.Idle)).tap(3).tap(1).wait(time.Minute)
	if _, next := r.drawAt(r.now); !next.IsZero() || !r.next.IsZero() {
		t.Errorf("it wakes to draw at %v and to advance at %v", next, r.next)
	}
}

func TestStillLeavesOnlyTheClock(t *testing.T) {
	r := newRig(busy("codex-1", "Move the billing tables to Postgres"))
	r.model.Still = true
	first, next := r.drawAt(epoch)
	if later, _ := r.drawAt(epoch.Add(999 * ms)); later != first || !next.Equal(epoch.Add(time.Second)) {
		t.Errorf("the picture moves within a second; next is %v", next)
	}
}

func TestBlinkAndRailFitASerialLine(t *testing.T) {
	const seconds, bytesAPage, budget = 8, 187, 2500
	r, sent := trio(), 0
	shown, next := r.drawAt(epoch)
	for !next.After(epoch.Add(seconds * time.Second)) {
		var f screen.Frame
		f, next = r.drawAt(next)
		for i := 0; i < len(f); i += screen.Width {
			if !slices.Equal(f[i:i+screen.Width], shown[i:i+screen.Width]) {
				sent += bytesAPage
			}
		}
		shown = f
	}
	t.Logf("%d bytes a second, with the clock", sent/seconds)
	if sent == 0 || sent/seconds > budget {
		t.Errorf("the animation takes %d bytes a second, want 1 to %d", sent/seconds, budget)
	}
}

func TestRowsOfChineseNeverTouch(t *testing.T) {
	han := strings.Repeat("國", 12) // this fills its line from top to bottom
	for known := range 1 << 4 {
		s := busy("pi-1", han)
		s.Activity, s.Model, s.Dir = han, han, han
		for bit, forget := range []func(){
			func() { s.Tokens = nil }, func() { s.Changes = nil }, func() { s.CostUSD = nil }, func() { s.Model = "" },
		} {
			if known>>bit&1 == 0 {
				forget()
			}
		}
		for s.State = range session.NeedsApproval + 1 {
			r := newRig(s).change(func(r *rig) { r.Problems = []message.Message{message.Plain(han)} })
			checkGaps(t, r.frame(), 0)
			checkGaps(t, r.alert(s.ID, session.NeedsInput).frame(), 26)
		}
	}
}

// checkGaps fails if, from top down, ink runs through two whole lines with no dark row.
func checkGaps(t *testing.T, f screen.Frame, top int) {
	t.Helper()
	run := 0
	for _, row := range strings.Fields(f.String())[top:56] {
		if run++; !strings.Contains(row[:103], "#") {
			run = 0
		}
		if run >= 2*screen.LineHeight {
			t.Fatalf("two rows touch:\n%s", f)
		}
	}
}

func TestRailKeepsTheSelectedSessionInView(t *testing.T) {
	r := crowd(30)
	r.model.Still = true
	for range r.Sessions {
		shown := r.Find(r.tap(2).model.Status(&r.Snapshot).Selected)
		shown.State = session.Idle
		before := r.frame()
		shown.State = session.Done
		if after := r.frame(); slices.Equal(before[7*screen.Width:], after[7*screen.Width:]) {
			t.Errorf("%s is not on the rail", shown.ID)
		}
	}
}

func TestDrawingAllocatesNothing(t *testing.T) {
	var f screen.Frame
	for name, r := range scenes() {
		if n := testing.AllocsPerRun(5, func() { r.model.Draw(&f, &r.Snapshot, r.now) }); n != 0 {
			t.Errorf("%s allocates %v times", name, n)
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	var f screen.Frame
	all := scenes()
	for _, name := range []string{"home", "home-chinese", "home-overflow", "alert-approval", "empty", "focus-failed"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for r := all[name]; b.Loop(); {
				r.model.Draw(&f, &r.Snapshot, r.now)
			}
		})
	}
}
