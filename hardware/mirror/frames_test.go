package mirror

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/screen"
	"agentdeck/core/session"
	"agentdeck/hardware/boardtest"
)

func TestThePanelEqualsEachOfAThousandRandomFrames(t *testing.T) {
	r := connected(t, time.Second)
	frame := screen.Frame(bytes.Repeat([]byte{0x03}, len(screen.Frame{}))) // Ctrl-C, were it sent raw
	r.mirrors(frame)
	for i := range 1000 {
		fresh, from, to := noise(), 0, len(frame)
		if i%4 != 0 {
			from = rand.IntN(to)
			to = from + 1 + rand.IntN(to-from)
		}
		copy(frame[from:to], fresh[from:to])
		r.mirrors(frame)
	}
}

func TestOnlyChangedPagesAreWritten(t *testing.T) {
	r := connected(t, steadyBeat)
	before := r.mirrors(noise())
	frame := before.Frame
	frame[len(frame)-1]++
	if got := r.mirrors(frame).Written - before.Written; got != screen.Width {
		t.Errorf("one pixel wrote %d bytes, want one page", got)
	}
}

func TestASlowBoardSkipsToTheNewestFrame(t *testing.T) {
	r := connected(t, steadyBeat)
	before := r.Traffic().Bytes
	r.SetFaults(boardtest.Faults{Stalled: true})
	for range 100 {
		r.show(deck.View{Frame: noise()})
		r.until("the mirror to take the frame", func() bool { return len(r.redraw) == 0 })
	}
	r.SetFaults(boardtest.Faults{})
	r.mirrors(noise())
	if sent := r.Traffic().Bytes - before; sent > 5*1600 {
		t.Errorf("sent %d bytes, which is more than the first frame and the last few", sent)
	}
}

func TestControllerFlipAndContrastAreSettings(t *testing.T) {
	t.Parallel()
	r := newRig(t, boardtest.New(t), time.Second)
	r.SH1106 = true
	r.mirror.Settings.Controller, r.mirror.Settings.Flip, r.mirror.Settings.Contrast = "sh1106", true, 200
	r.connect()
	if p := r.mirrors(noise()); !p.Flipped || p.Contrast != 200 {
		t.Errorf("flipped %v, contrast %d", p.Flipped, p.Contrast)
	}
	r.keepsMounting()
}

// keepsMounting checks that USB WAIT suits a flipped SH1106 after a loss of power, with no host there.
func (r *rig) keepsMounting() {
	r.stop()
	r.Unplug()
	r.Plug()
	if p := r.Await("USB WAIT, in the middle of an SH1106", showsUSBWait); !p.Flipped {
		r.t.Error("at power-up, USB WAIT is not flipped")
	}
}

func TestWithoutAHostTheBoardShowsUSBWaitAndThenGoesDark(t *testing.T) {
	t.Parallel()
	r := newRig(t, boardtest.New(t), quickBeat)
	r.Plug()
	if p := r.Await("USB WAIT at power-up", showsUSBWait); p.Flipped {
		t.Error("the picture is upside down")
	}
	r.run()
	r.mirrors(noise())
	r.stop()
	r.Await("USB WAIT after the host", showsUSBWait)
	r.Skip(time.Minute)
	r.Await("a dark panel", func(p boardtest.Panel) bool { return !p.Lit })
	r.run()
	r.mirrors(noise())
}

func TestAnIdlePanelDimsThenBlanksAndThePressThatWakesItDoesNothingElse(t *testing.T) {
	t.Parallel()
	r := newRig(t, boardtest.New(t), time.Second)
	r.mirror.Settings.DimAfter, r.mirror.Settings.BlankAfter = 500*time.Millisecond, 2500*time.Millisecond
	r.connect()
	r.Await("a dim panel", func(p boardtest.Panel) bool { return p.Lit && p.Contrast == 1 })
	r.Await("a blank panel", func(p boardtest.Panel) bool { return !p.Lit })
	r.Board.Press(5)
	r.Await("a bright panel", func(p boardtest.Panel) bool { return p.Lit })

	busy := deck.View{Frame: noise()}
	busy.Status.Sessions = []session.Session{{State: session.Running}}
	r.show(busy)
	r.Await("the frame", func(p boardtest.Panel) bool { return p.Frame == busy.Frame && p.Contrast == 100 })
	r.Board.Press(2)
	r.wantEdges(down(1), up(1))
}

func TestWhatKeepsThePanelLit(t *testing.T) {
	set := Settings{Contrast: 100, DimAfter: time.Minute, BlankAfter: time.Hour}
	in := func(state session.State, alerts ...session.Alert) *session.Snapshot {
		return &session.Snapshot{Sessions: []session.Session{{State: state}}, Alerts: alerts}
	}
	done := session.Alert{Session: "a-1", Kind: session.Done}
	for name, tc := range map[string]struct {
		evening, morning *session.Snapshot
		lit              bool
	}{
		"running":         {in(session.Running), in(session.Running), true},
		"waiting":         {in(session.NeedsInput), in(session.NeedsInput), true},
		"just stopped":    {in(session.Running), in(session.Idle), true},
		"a new alert":     {in(session.Idle), in(session.Done, done), true},
		"an unread alert": {in(session.Done, done), in(session.Done, done), false},
		"idle":            {in(session.Idle), in(session.Idle), false},
	} {
		evening := time.Unix(1e9, 0)
		morning := evening.Add(10 * time.Hour)
		s := screenSaver{active: evening}
		s.observe(tc.evening, evening)
		s.observe(tc.morning, morning)
		if p := s.panel(set, morning); p.Lit != tc.lit || (p.Contrast == 100) != tc.lit {
			t.Errorf("%s: got %+v", name, p)
		}
		if !s.panel(Settings{}, morning).Lit {
			t.Errorf("%s: blank, though set never to be", name)
		}
	}
}
