package mirror

import (
	"bytes"
	"context"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/session"
	"agentdeck/firmware"
	"agentdeck/hardware/boardtest"
	"agentdeck/hardware/link"
	"agentdeck/hardware/usb"
)

// once applies a fault to the first bytes that hold the mark.
func once(mark string, fault func([]byte) []byte, done *atomic.Bool) func([]byte) []byte {
	return func(data []byte) []byte {
		if bytes.Contains(data, []byte(mark)) && !done.Swap(true) {
			return fault(data)
		}
		return data
	}
}

func TestTheMirrorRecoversFromDamageInEitherDirection(t *testing.T) {
	r := connected(t, quickBeat)
	junk := func(data []byte) []byte {
		garbage := noise()
		return append(bytes.ReplaceAll(bytes.Repeat(garbage[:], 3), []byte{3}, []byte("AT\r")), data...)
	}
	cut := func(data []byte) []byte { return data[:len(data)/2] }
	flip := func(data []byte) []byte { data[len(data)/2] ^= 0x40; return data }
	lose := func([]byte) []byte { return nil }
	for _, fault := range []func([]byte) []byte{junk, cut, flip, lose} {
		var toBoard, toHost atomic.Bool
		r.SetFaults(boardtest.Faults{ToBoard: once("#P", fault, &toBoard), ToHost: once("!A", fault, &toHost)})
		r.mirrors(noise())
		r.mirrors(noise())
		if !toBoard.Load() || !toHost.Load() {
			t.Fatal("the fault did not happen")
		}
	}
	r.wantEdges()
}

func TestAFrameThatNeverArrivesWholeIsNeitherShownNorSentInALoop(t *testing.T) {
	r := connected(t, quickBeat)
	good := r.mirrors(noise())
	var tries, beats atomic.Int32
	r.SetFaults(boardtest.Faults{ToBoard: func(data []byte) []byte {
		tries.Add(int32(bytes.Count(data, []byte("#S "))))
		beats.Add(int32(bytes.Count(data, []byte("#K")) + bytes.Count(data, []byte("#H"))))
		return bytes.ReplaceAll(data, []byte("#P 3"), []byte("#P 9"))
	}})
	r.show(deck.View{Frame: noise()})
	r.until("five tries", func() bool { return tries.Load() >= 5 })
	if beats.Load() < 3 {
		t.Errorf("five tries within %d beats", beats.Load())
	}
	r.Await("the last good frame", func(p boardtest.Panel) bool { return p.Frame == good.Frame || showsUSBWait(p) })
	r.SetFaults(boardtest.Faults{})
	r.mirrors(noise())
}

func TestABoardThatStopsReadingIsReportedAndTakenBack(t *testing.T) {
	r := connected(t, quickBeat)
	r.SetFaults(boardtest.Faults{Stalled: true})
	r.Await("USB WAIT", showsUSBWait)
	r.Board.Press(5)
	r.reaches(session.BoardSilent)
	r.SetFaults(boardtest.Faults{})
	r.mirrors(noise())
	r.reaches(session.BoardConnected)
	r.wantEdges()
}

func TestALostDisplayIsReportedAndRedrawnAtEitherAddress(t *testing.T) {
	r := connected(t, quickBeat)
	frame := r.mirrors(noise()).Frame
	r.SetDisplay(0)
	if b := r.reaches(session.BoardNoDisplay); !strings.Contains(b.Fix, "SDA") {
		t.Errorf("the fix is %q", b.Fix)
	}
	r.SetDisplay(0x3d)
	r.reaches(session.BoardConnected)
	r.mirrors(frame)
}

func TestUnpluggedInMidFrameAndMidPressTheBoardReturnsUnderAnotherName(t *testing.T) {
	r := connected(t, time.Second)
	r.Hold(5)
	r.wantEdges(down(4))
	var cut atomic.Bool
	r.SetFaults(boardtest.Faults{ToBoard: once("#P", func(data []byte) []byte { return data[:len(data)/3] }, &cut)})
	r.show(deck.View{Frame: noise()})
	r.until("half a frame", cut.Load)
	r.Unplug()
	r.reaches("")
	r.until("the mirror to stop asking for frames", func() bool { return r.followers.Load() == 0 })
	r.wantEdges(down(4), cancelled(4))

	r.Port = filepath.Join(string(r.Hub()), "ttyACM1")
	r.Plug()
	r.mirrors(noise())
	want := session.Board{State: session.BoardConnected, Port: r.Port, Firmware: firmware.Version}
	if got := r.reaches(session.BoardConnected); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	r.wantEdges(down(4), cancelled(4))
}

func TestEachTroubleIsReportedWithItsFix(t *testing.T) {
	t.Parallel()
	patched := func(pattern, with string) func(testing.TB) *boardtest.Board {
		return func(t testing.TB) *boardtest.Board {
			b := boardtest.New(t)
			b.Patch("agentdeck.py", pattern, with)
			return b
		}
	}
	for state, board := range map[session.BoardState]func(testing.TB) *boardtest.Board{
		session.BoardInREPL:      boardtest.Blank,
		session.BoardOldFirmware: patched(`VERSION = \d+`, "VERSION = 0"),
		session.BoardNewFirmware: patched(`PROTOCOL = \d+`, "PROTOCOL = 99"),
	} {
		t.Run(string(state), func(t *testing.T) {
			r := newRig(t, board(t), quickBeat)
			r.Plug()
			r.run()
			if b := r.reaches(state); !strings.Contains(b.Fix, "agentdeck device install") {
				t.Errorf("the fix is %q", b.Fix)
			}
		})
	}
}

func TestABusyPortIsTakenOnceItIsFree(t *testing.T) {
	t.Parallel()
	r := newRig(t, boardtest.New(t), quickBeat)
	r.Plug()
	other, err := link.Open(r.Port)
	if err != nil {
		t.Fatal(err)
	}
	r.run()
	r.reaches(session.BoardBusy)
	other.Close()
	r.mirrors(noise())
}

func TestSomeoneElsesBoardIsGreetedOnceAndLeftAlone(t *testing.T) {
	t.Parallel()
	theirs := boardtest.Foreign(t)
	r := newRig(t, boardtest.New(t), quickBeat)
	theirs.Port, r.Port = r.Port, r.Port+"1"
	theirs.Plug()
	r.run()
	r.reaches(session.BoardSilent)
	greeted := theirs.Traffic()

	r.Plug()
	r.mirrors(noise())
	if now := theirs.Traffic(); now.Interrupts != 0 || now != greeted {
		t.Errorf("their board got %+v, after %+v", now, greeted)
	}
	conn, err := link.Open(theirs.Port)
	if err != nil {
		t.Fatalf("their port is not free: %v", err)
	}
	conn.Close()
}

func TestSomeoneElsesBoardKeepsNoTimerRunning(t *testing.T) {
	t.Parallel()
	r := newRig(t, boardtest.Foreign(t), quickBeat)
	r.Plug()
	s := scanner{Mirror: r.mirror, unresponsive: map[usb.Port]session.Board{}}
	if again := s.scan(t.Context()); again || s.board.State != session.BoardSilent {
		t.Errorf("the board is %+v, and to be tried again: %v", s.board, again)
	}
}

func TestAHostThatTheBoardGaveUpOnStartsANewSession(t *testing.T) {
	r := connected(t, quickBeat)
	hellos := r.Traffic().Hellos
	r.Skip(time.Minute)
	r.until("a new hello", func() bool { return r.Traffic().Hellos > hellos })
	r.mirrors(noise())
}

type emptyFinder struct {
	usb.None
	asked atomic.Int32
}

func (f *emptyFinder) Ports() ([]usb.Port, error) { f.asked.Add(1); return nil, nil }

func TestWithNoBoardTheMirrorSleeps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 24*time.Hour)
		defer cancel()
		finder := new(emptyFinder)
		Mirror{Finder: finder}.Run(ctx) // with no deck, so asking for a frame would panic
		if n := finder.asked.Load(); n != 1 {
			t.Errorf("looked for ports %d times in a day", n)
		}
	})
}
