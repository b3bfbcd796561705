package mirror

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"agentdeck/core/deck"
	"agentdeck/core/screen"
	"agentdeck/core/session"
	"agentdeck/hardware/link"
	"agentdeck/hardware/wire"
)

func TestThePanelEqualsEveryPageOfTheDeck(t *testing.T) {
	r := connected(t, time.Second)
	goldens, _ := filepath.Glob("../../core/deck/testdata/*.txt")
	if len(goldens) == 0 {
		t.Fatal("found no golden frames")
	}
	for _, path := range goldens {
		art, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var frame screen.Frame
		for y, row := range strings.Fields(string(art)) {
			for x, pixel := range row {
				if pixel == '#' {
					frame.Set(x, y)
				}
			}
		}
		if got := r.mirrors(frame).Frame.String(); strings.TrimSpace(got) != strings.TrimSpace(string(art)) {
			t.Errorf("%s shows as\n%s", path, got)
		}
	}
}

// running is HOME with six sessions at work, so that RUNNING blinks and the whole rail moves.
func running(title string, now time.Time) (deck.Model, *session.Snapshot) {
	s := new(session.Snapshot)
	for i := range 6 {
		x := session.Session{ID: fmt.Sprint("agent-", i+1), State: session.Running, Activity: "Bash", Since: now}
		x.Title = title
		s.Sessions = append(s.Sessions, x)
	}
	m, _, _ := deck.Model{}.Advance(s, now)
	return m, s
}

// bytesPerSecond is all that a minute of animation sends, heartbeats included.
func bytesPerSecond(title string) float64 {
	start := time.Unix(1e9, 0)
	m, snapshot := running(title, start)
	var frames frameSender
	total := 60 * len(append(wire.Configure(wire.Panel{Contrast: 255, Controller: "ssd1306"}), wire.Heartbeat()...))
	for now := start; now.Before(start.Add(time.Minute)); {
		frames.want = new(screen.Frame)
		now = m.Draw(frames.want, snapshot, now)
		total += len(frames.next(now))
		frames.acknowledge(wire.Ack{Seq: frames.seq, Shown: true})
	}
	return float64(total) / 60
}

func TestTheBlinkAndTheRailFitTheirBudget(t *testing.T) {
	if got := bytesPerSecond("api"); got > 2500 {
		t.Errorf("%.0f bytes a second", got)
	}
}

func BenchmarkAnimation(b *testing.B) {
	for name, title := range map[string]string{"blink and rail": "api", "with a scrolling title": strings.Repeat("a long title ", 4)} {
		b.Run(name, func(b *testing.B) {
			var rate float64
			for b.Loop() {
				rate = bytesPerSecond(title)
			}
			b.ReportMetric(rate, "wire-B/s")
		})
	}
}

// BenchmarkSnapshotToWrite draws a snapshot and sends it whole, until the last byte has left the port.
func BenchmarkSnapshotToWrite(b *testing.B) {
	board, tty, err := pty.Open()
	if err != nil {
		b.Fatal(err)
	}
	defer board.Close()
	defer tty.Close()
	conn, err := link.Open(tty.Name())
	if err != nil {
		b.Fatal(err)
	}
	defer conn.Close()
	m, snapshot := running("api", time.Now())
	for lines := bufio.NewScanner(board); b.Loop(); {
		now := time.Now()
		s := driver{conn: conn, frames: frameSender{want: new(screen.Frame)}}
		m, _, _ = m.Advance(snapshot, now)
		m.Draw(s.frames.want, snapshot, now)
		s.send(now)
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "#S") {
			continue
		}
	}
}
