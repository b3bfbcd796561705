package mirror

import (
	"bytes"
	"context"
	"slices"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/hardware/boardtest"
)

func TestFiveHundredBouncyPressesDuringAnimationAreEachSeenOnce(t *testing.T) {
	r := connected(t, steadyBeat)
	for i := range 500 {
		r.Board.Press(2 + i%4)
	}
	for deadline := time.Now().Add(time.Minute); len(r.pressed(0)) < 1000 && time.Now().Before(deadline); {
		r.mirrors(noise())
	}
	r.Hold(2) // whatever was too much comes before this
	count := map[deck.Edge]int{}
	for _, e := range r.pressed(1001)[:1000] {
		count[e]++
	}
	for b := range deck.Button(4) {
		if count[down(b+1)] != 125 || count[up(b+1)] != 125 {
			t.Fatalf("want 125 downs and ups of each button, got %v", count)
		}
	}
	if rest := r.pressed(0)[1000:]; !slices.Equal(rest, []deck.Edge{down(1)}) {
		t.Errorf("then came %v", rest)
	}
}

func TestAGlitchIsNoPress(t *testing.T) {
	r := connected(t, steadyBeat)
	r.Wave(2, 0, 10, 1, 30)
	r.Hold(2)
	r.Wave(2, 1, 10, 0, 30)
	r.Release(2)
	r.wantEdges(down(1), up(1))
	r.Board.Press(3)
	r.wantEdges(down(1), up(1), down(2), up(2))
}

func TestButtonOrderIsASetting(t *testing.T) {
	t.Parallel()
	r := newRig(t, boardtest.New(t), steadyBeat)
	r.mirror.Settings.Buttons = [4]deck.Button{1, 3, 2, 4}
	r.connect()
	r.Board.Press(3)
	r.wantEdges(down(3), up(3))
}

func TestALostReleaseCancelsThePress(t *testing.T) {
	r := connected(t, time.Second)
	r.SetFaults(boardtest.Faults{ToHost: func(data []byte) []byte {
		return bytes.ReplaceAll(data, []byte(" up*"), []byte(" ??*"))
	}})
	r.Board.Press(5)
	r.wantEdges(down(4), cancelled(4))
}

func TestAFloodOfEdgesCancelsWhatIsHeldAndLeavesNothingStuck(t *testing.T) {
	r := connected(t, time.Second)
	r.Hold(5)
	r.wantEdges(down(4))
	r.Wave(2, slices.Repeat([]int{0, 0, 1, 0}, 200)...)
	r.wantEdges(down(4), cancelled(4))
	r.Board.Press(2)
	r.wantEdges(down(4), cancelled(4), down(1), up(1))
}

func TestPressesMadeWhileTheHostSleptAreNotReplayed(t *testing.T) {
	t.Parallel()
	r := newRig(t, boardtest.New(t), 500*time.Millisecond)
	sleeping := sleeper{r, make(chan struct{})}
	r.mirror.Deck = sleeping
	r.connect()
	r.Board.Press(2) // the mirror freezes on this, and the rest pile up in the port
	r.Board.Press(2)
	r.wantEdges(down(1))
	r.Await("USB WAIT", showsUSBWait)
	r.Board.Press(3)
	// The host's own timeout began when it read the press, a little after the board's.
	<-time.After(2 * r.mirror.Heartbeat)
	close(sleeping.wake)
	r.wantEdges(down(1), cancelled(1))
	r.mirrors(noise())
	r.Board.Press(4)
	r.wantEdges(down(1), cancelled(1), down(3), up(3))
}

// On waking, the port may be read before the heartbeat's timer fires.
func TestAPressReadAfterALongSilenceEndsTheSessionUnheard(t *testing.T) {
	for silence, fresh := range map[time.Duration]bool{0: true, 4 * time.Hour: false} {
		r := new(rig)
		s := driver{Mirror: Mirror{Deck: r, Heartbeat: time.Hour}, lastHeard: time.Now().Add(-silence)}
		alive := s.receive(t.Context(), []byte("!B 1 3 down*037a4217\n"))
		if alive != fresh || (len(r.edges) == 1) != fresh {
			t.Errorf("after %v: alive is %v, with the edges %v", silence, alive, r.edges)
		}
	}
}

// sleeper is a deck that holds the mirror still from the first press until wake is closed.
type sleeper struct {
	*rig
	wake chan struct{}
}

func (s sleeper) Press(ctx context.Context, e deck.Edge) error {
	defer func() { <-s.wake }()
	return s.rig.Press(ctx, e)
}
