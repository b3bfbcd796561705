package mirror

import (
	"context"
	"iter"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"agentdeck/core/deck"
	"agentdeck/core/screen"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/hardware/boardtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	// quickBeat is for tests of recovery, which a session lost to load does not upset.
	quickBeat = 150 * time.Millisecond
	// steadyBeat is for tests that need one unbroken session.
	steadyBeat = 3 * time.Second
)

// rig is a real mirror between a simulated board and a deck that shows what it is told to.
type rig struct {
	*boardtest.Board
	t      testing.TB
	mirror Mirror
	stop   func()

	view      atomic.Pointer[deck.View]
	redraw    wake.Signal
	followers atomic.Int32
	state     atomic.Pointer[session.Board]
	pressing  sync.Mutex // covers edges
	edges     []deck.Edge
}

func newRig(t testing.TB, board *boardtest.Board, beat time.Duration) *rig {
	r := &rig{Board: board, t: t, redraw: wake.NewSignal()}
	r.view.Store(new(deck.View))
	r.state.Store(new(session.Board))
	r.mirror = Mirror{
		Deck: r, Finder: board.Hub(), Heartbeat: beat, Lease: filepath.Join(t.TempDir(), "lease"),
		Settings: Settings{Buttons: [4]deck.Button{1, 2, 3, 4}, Controller: "ssd1306", Contrast: 100},
		Report:   func(b session.Board) { r.state.Store(&b) },
	}
	return r
}

// connected returns a rig whose board already shows a frame.
func connected(t *testing.T, beat time.Duration) *rig {
	t.Parallel()
	r := newRig(t, boardtest.New(t), beat)
	r.connect()
	return r
}

func (r *rig) connect() {
	r.Plug()
	r.run()
	r.mirrors(noise())
}

func (r *rig) run() {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { r.mirror.Run(ctx) })
	r.stop = func() { cancel(); running.Wait() }
	r.t.Cleanup(r.stop)
}

func (r *rig) Frames(ctx context.Context) iter.Seq2[deck.View, error] {
	return func(yield func(deck.View, error) bool) {
		r.followers.Add(1)
		defer r.followers.Add(-1)
		for yield(*r.view.Load(), nil) {
			select {
			case <-r.redraw:
			case <-ctx.Done():
				return
			}
		}
	}
}

func (r *rig) Press(_ context.Context, e deck.Edge) error {
	r.pressing.Lock()
	defer r.pressing.Unlock()
	r.edges = append(r.edges, e)
	return nil
}

func (r *rig) show(v deck.View) {
	r.view.Store(&v)
	r.redraw.Notify()
}

// mirrors shows the frame, and waits until the panel does.
func (r *rig) mirrors(f screen.Frame) boardtest.Panel {
	r.t.Helper()
	r.show(deck.View{Frame: f})
	return r.Await("the panel to show the frame", func(p boardtest.Panel) bool { return p.Lit && p.Frame == f })
}

func (r *rig) until(what string, ok func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(40 * time.Second); !ok(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("timed out waiting for %s; the board is %v", what, r.state.Load())
		}
	}
}

func (r *rig) reaches(state session.BoardState) session.Board {
	r.t.Helper()
	var b session.Board
	r.until("the state "+string(state), func() bool { b = *r.state.Load(); return b.State == state })
	return b
}

// pressed waits for n edges, and returns all that came.
func (r *rig) pressed(n int) (edges []deck.Edge) {
	r.t.Helper()
	r.until("button edges", func() bool {
		r.pressing.Lock()
		defer r.pressing.Unlock()
		edges = slices.Clone(r.edges)
		return len(edges) >= n
	})
	return edges
}

func (r *rig) wantEdges(want ...deck.Edge) {
	r.t.Helper()
	if diff := cmp.Diff(want, r.pressed(len(want))); diff != "" {
		r.t.Fatalf("edges (-want +got):\n%s", diff)
	}
}

func down(b deck.Button) deck.Edge      { return deck.Edge{Button: b, Motion: deck.Down} }
func up(b deck.Button) deck.Edge        { return deck.Edge{Button: b, Motion: deck.Up} }
func cancelled(b deck.Button) deck.Edge { return deck.Edge{Button: b, Motion: deck.Cancel} }

func noise() (f screen.Frame) {
	for i := range f {
		f[i] = byte(rand.Uint32())
	}
	return f
}

// showsUSBWait knows the picture by its place: text in the middle, and nothing else.
func showsUSBWait(p boardtest.Panel) bool {
	lit := 0
	for i := range screen.Width * screen.Height {
		if x, y := i%screen.Width, i/screen.Width; p.Frame.Lit(x, y) {
			if x < 32 || x >= 96 || y < 28 || y >= 36 {
				return false
			}
			lit++
		}
	}
	return p.Lit && lit > 100
}
