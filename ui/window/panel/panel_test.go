package panel

import (
	"bytes"
	"image"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/prefs"
	"agentdeck/core/screen"
	"agentdeck/core/session"
	"agentdeck/core/testwait"
	"agentdeck/ui/paint"
	"agentdeck/ui/uitest"
)

func TestDisplayIsAnExactEnlargement(t *testing.T) {
	var p Picture
	for zoom, size := range map[int]image.Point{1: {Width, Height}, 3: {3*Width + 5, 3*Height + 1}, 4: {2000, 4 * Height}} {
		for range 2 { // the second frame is drawn over the first
			var f screen.Frame
			for i := range f {
				f[i] = byte(rand.Uint32())
			}
			img := p.Draw(size, &f, Look{Color: "white"})
			corner := size.Sub(image.Pt(Width, Height).Mul(zoom)).Div(2).Add(image.Pt(displayX, displayY).Mul(zoom))
			for y := range screen.Height * zoom {
				for x := range screen.Width * zoom {
					want := paint.RGB(darkColour)
					if f.Lit(x/zoom, y/zoom) {
						want = paint.RGB(0xffffff)
					}
					if got := img.RGBAAt(corner.X+x, corner.Y+y); got != want {
						t.Fatalf("size %v: pixel %d,%d is %v, want %v", size, x, y, got, want)
					}
				}
			}
		}
	}
}

func TestEachColourThatCanBePreferredIsLit(t *testing.T) {
	for _, name := range prefs.Colors() {
		if litColours[name] == darkColour {
			t.Errorf("%s has no colour", name)
		}
	}
}

func TestARowLeavesOutWhatIsUnknown(t *testing.T) {
	now := time.Now()
	s := &session.Session{ID: "a-1", Key: session.Key{Host: "build"}, State: session.NeedsApproval, Since: now.Add(-293 * time.Second)}
	if got, want := RowOf(s, now), (Row{"a-1", "NEEDS APPROVAL 4m53s · build", ""}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	s.Title, s.Dir, s.Activity, s.Muted = "fix login", "/src/shop", "Bash", true
	s.Tokens, s.CostUSD, s.Changes = &session.Tokens{Input: 25400, Output: 5500}, new(6.96), &session.Changes{Files: 1}
	want := Row{"a-1 · fix login", "NEEDS APPROVAL 4m53s · Bash · shop · build · muted", "IN 25.4k  OUT 5.5k  $6.96  F1 +? -?"}
	if got := RowOf(s, now); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWindowSmallerThanThePanelIsCropped(t *testing.T) {
	size := image.Pt(40, 10)
	if got := new(Picture).Draw(size, new(screen.Frame), Look{}).Rect.Size(); got != size {
		t.Errorf("size is %v, want %v", got, size)
	}
}

func TestKeysSitOneThreeOverTwoFour(t *testing.T) {
	var p Picture
	p.Draw(image.Pt(2*Width, 2*Height), new(screen.Frame), Look{})
	for at, want := range map[image.Point]deck.Button{{334, 54}: 1, {400, 54}: 3, {334, 120}: 2, {400, 120}: 4, {367, 54}: 0, {100, 54}: 0} {
		if got := p.ButtonAt(at); got != want {
			t.Errorf("button at %v is %d, want %d", at, got, want)
		}
	}
}

func TestHeldKeyLooksPressedUntilReleased(t *testing.T) {
	var p Picture
	draw := func(h Held) []byte {
		return slices.Clone(p.Draw(image.Pt(Width, Height), new(screen.Frame), Look{Held: h}).Pix)
	}
	up, down, again := draw(Held{}), draw(Held{3: true}), draw(Held{})
	if bytes.Equal(up, down) || !bytes.Equal(up, again) {
		t.Error("the picture does not follow the key")
	}
}

func TestAHoldIsTimedWhereItIsPressed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := uitest.NewDeck()
		d.Edges = make(chan deck.Edge) // takes nothing until the key is up again
		k, began := NewKeys(t.Context(), d), time.Now()
		k.Move(4, deck.Down)
		time.Sleep(time.Second)
		k.Move(4, deck.Up)
		for _, want := range []deck.Edge{
			{Button: 4, Motion: deck.Down, At: began},
			{Button: 4, Motion: deck.Held, At: began.Add(deck.HoldAfter)},
			{Button: 4, Motion: deck.Up, At: began.Add(time.Second)},
		} {
			if got := <-d.Edges; got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	})
}

func TestEdgesKeepTheirOrderWhileTheDeckIsSlow(t *testing.T) { synctest.Test(t, edgesKeepTheirOrder) }

func edgesKeepTheirOrder(t *testing.T) {
	d := uitest.NewDeck()
	d.Edges = make(chan deck.Edge) // takes nothing until all is typed
	k := NewKeys(t.Context(), d)
	var want []deck.Edge
	move := func(b deck.Button, m deck.Motion) {
		k.Move(b, m)
		want = append(want, deck.Edge{Button: b, Motion: m, At: time.Now()})
	}
	for range 50 {
		move(1, deck.Down)
		k.Move(1, deck.Down) // the key repeats
		move(2, deck.Down)
		move(1, deck.Up)
		move(2, deck.Cancel)
		k.Move(2, deck.Up) // released after the pointer left
		k.Move(7, deck.Down)
	}
	move(4, deck.Down)
	go k.Close()
	for i, e := range append(want, deck.Edge{Button: 4, Motion: deck.Cancel, At: time.Now()}) {
		if got := testwait.Next(t, d.Edges); got != e {
			t.Fatalf("edge %d is %v, want %v", i, got, e)
		}
	}
}

func BenchmarkFrame(b *testing.B) {
	var p Picture
	f := screen.Frame(bytes.Repeat([]byte{0x11}, len(screen.Frame{})))
	for b.Loop() {
		p.Draw(image.Pt(3*Width, 3*Height), &f, Look{Color: "white"})
	}
}
