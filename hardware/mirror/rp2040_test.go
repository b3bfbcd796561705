//go:build e2e

package mirror

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/screen"
	"agentdeck/core/session"
	"agentdeck/hardware/boardtest"
	"agentdeck/hardware/install"
	"agentdeck/hardware/link"
)

// emulatedBeat leaves an emulated chip on a busy computer the time for a whole frame.
const emulatedBeat = 10 * time.Second

// onRP2040 returns a rig whose emulated board is plugged in, and has got the firmware from the real installer.
func onRP2040(t *testing.T, sh1106 bool) *rig {
	r := newRig(t, boardtest.RP2040(t), emulatedBeat)
	r.SH1106 = sh1106
	r.Plug()
	r.atPrompt("\r", ">>> ")
	r.install()
	return r
}

func (r *rig) install() {
	r.t.Helper()
	installer := install.Installer{
		Finder: r.Hub(), Drives: func() []string { return nil }, Lease: r.mirror.Lease,
		Confirm: func(message.Message) error { return nil }, Progress: func(message.Message) {},
	}
	result, err := installer.Install(r.t.Context(), "")
	if err != nil || result.State != session.BoardConnected {
		r.t.Fatalf("the install gave %+v: %v", result, err)
	}
}

// atPrompt types at MicroPython's own prompt, and waits until it has printed want.
func (r *rig) atPrompt(keys, want string) {
	r.t.Helper()
	conn, err := link.Open(r.Port)
	if err != nil {
		r.t.Fatal(err)
	}
	defer conn.Close()
	conn.Send([]byte(keys))
	deadline := time.After(2 * time.Minute)
	for printed := []byte{}; !bytes.Contains(printed, []byte(want)); {
		select {
		case data := <-conn.In:
			printed = append(printed, data...)
		case <-deadline:
			r.t.Fatalf("after %q the board printed %q, and not %q", keys, printed, want)
		}
	}
}

func TestRP2040ShowsAThousandFramesAndLosesNoPress(t *testing.T) {
	const frames, framesPerPress = 1000, 2
	r := onRP2040(t, false)
	r.Await("USB WAIT", showsUSBWait)
	r.run()
	frame := screen.Frame(bytes.Repeat([]byte{0x03}, len(screen.Frame{}))) // Ctrl-C, were it sent raw
	r.mirrors(frame)
	hellos := r.Traffic().Hellos
	presses := map[deck.Button]int{}
	for i := range frames {
		if i%framesPerPress == 0 { // it bounces while the frame is parsed and written
			button := 1 + rand.IntN(4)
			r.Board.Press(button + 1)
			presses[deck.Button(button)]++
		}
		frame = changed(frame, i%25 == 0)
		r.mirrors(frame)
	}

	edges := r.pressed(2 * frames / framesPerPress)
	for button, count := range presses {
		own := slices.DeleteFunc(slices.Clone(edges), func(e deck.Edge) bool { return e.Button != button })
		if !slices.Equal(own, slices.Repeat([]deck.Edge{down(button), up(button)}, count)) {
			t.Errorf("%d presses of button %d gave %d edges: %v", count, button, len(own), own)
		}
	}
	if r.Traffic().Hellos != hellos {
		t.Error("the session broke on the way")
	}
	t.Logf("%d frames were equal, and %d presses gave %d edges", frames, frames/framesPerPress, len(edges))
}

// changed returns another frame: a whole new one, or one that differs in up to a page's worth.
func changed(frame screen.Frame, whole bool) screen.Frame {
	fresh := noise()
	if whole {
		return fresh
	}
	from := rand.IntN(len(frame))
	to := min(from+1+rand.IntN(screen.Width), len(frame))
	fresh[from] = ^frame[from]
	copy(frame[from:to], fresh[from:to])
	return frame
}

func TestRP2040OutlastsALostDisplayALossOfPowerAndAnUpgrade(t *testing.T) {
	r := onRP2040(t, true)
	r.mirror.Settings.Controller = "sh1106"
	r.mirror.Settings.Flip = true
	r.run()
	frame := r.mirrors(noise()).Frame

	r.SetDisplay(0)
	r.reaches(session.BoardNoDisplay)
	r.SetDisplay(0x3d)
	r.reaches(session.BoardConnected)
	r.Await("the picture to return", func(p boardtest.Panel) bool { return p.Lit && p.Frame == frame })

	r.Wave(2, 0, 2, 1, 20) // a glitch
	r.Board.Press(3)
	r.wantEdges(down(2), up(2))

	r.keepsMounting()
	r.install() // over the running firmware

	// The emulator fails the test if the watchdog, which allows 8 s, is still armed.
	r.atPrompt("\x03", ">>> ")
	r.atPrompt("import time; time.sleep_ms(9000); print(6 * 7)\r", "42")
}
