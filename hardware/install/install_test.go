package install

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/screen"
	"agentdeck/core/session"
	"agentdeck/firmware"
	"agentdeck/hardware/boardtest"
	"agentdeck/hardware/mirror"
)

var errRefused = errors.New("refused")

func agree(message.Message) error  { return nil }
func refuse(message.Message) error { return errRefused }

func installer(t *testing.T, hub boardtest.Hub, confirm func(message.Message) error) Installer {
	return Installer{
		Finder: hub, Lease: filepath.Join(t.TempDir(), "lease"), Confirm: confirm,
		Drives: func() []string { return nil }, Progress: func(message.Message) {},
	}
}

// installs runs the installer, and checks the board's files and its answer.
func installs(t *testing.T, in Installer, b *boardtest.Board, uf2 string) Result {
	t.Helper()
	result, err := in.Install(t.Context(), uf2)
	if err != nil {
		t.Fatal(err)
	}
	if want := (session.Board{State: session.BoardConnected, Port: b.Port, Firmware: firmware.Version}); result.Board != want {
		t.Errorf("got %v, want %v", result.Board, want)
	}
	names, _ := fs.Glob(firmware.Files, "*")
	for _, name := range names {
		if want, _ := firmware.Files.ReadFile(name); onBoard(b, name) != string(want) {
			t.Errorf("%s differs on the board", name)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(b.Flash, "*"+staging)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	return result
}

func onBoard(b *boardtest.Board, name string) string {
	data, _ := os.ReadFile(filepath.Join(b.Flash, name))
	return string(data)
}

func write(t *testing.T, dir, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

func TestAnUpgradeAsksNothingAndStopsTheWatchdogFirst(t *testing.T) {
	t.Parallel()
	b := boardtest.New(t)
	b.Patch(versioned, `VERSION = \d+`, "VERSION = 0")
	b.Plug()
	in := installer(t, b.Hub(), refuse)
	if got, _ := in.List(t.Context(), session.Board{}); len(got) != 1 || got[0].State != session.BoardOldFirmware {
		t.Errorf("listed %v", got)
	}
	steps := 0
	in.Progress = func(message.Message) {
		if steps++; b.AwaitREPL() {
			t.Error("the watchdog would reset the board")
		}
	}
	if result := installs(t, in, b, ""); result.Kept != "" || steps == 0 {
		t.Errorf("kept %q, in %d steps", result.Kept, steps)
	}
}

func TestSomeoneElsesBoardNeedsConsentAndKeepsItsProgram(t *testing.T) {
	t.Parallel()
	b := boardtest.Foreign(t)
	write(t, b.Flash, "main.py.bak", []byte("older"))
	b.Plug()
	if _, err := installer(t, b.Hub(), refuse).Install(t.Context(), ""); !errors.Is(err, errRefused) || b.Traffic().Interrupts != 0 {
		t.Fatalf("got %v after %+v", err, b.Traffic())
	}
	result := installs(t, installer(t, b.Hub(), agree), b, "")
	if onBoard(b, result.Kept) != boardtest.ForeignProgram || onBoard(b, "main.py.bak") != "older" {
		t.Errorf("their files were lost; kept %q", result.Kept)
	}
}

func TestAnInstallCutAtAnyStepCanBeRunAgain(t *testing.T) {
	t.Parallel()
	boardtest.Blank(t) // skips the whole test without micropython
	const lanes = 4
	var running sync.WaitGroup
	for lane := range lanes {
		running.Go(func() {
			for step, done := lane, false; !done && !t.Failed(); step += lanes {
				t.Run(strconv.Itoa(step), func(t *testing.T) { done = cutAndRunAgain(t, step) })
			}
		})
	}
	running.Wait()
}

// cutAndRunAgain pulls the plug halfway through one of the host's writes, if it makes that many.
func cutAndRunAgain(t *testing.T, step int) (pastTheEnd bool) {
	const theirs = "print('theirs')\n"
	b := boardtest.Blank(t)
	write(t, b.Flash, loader, []byte(theirs))
	b.Plug()
	in := installer(t, b.Hub(), agree)
	ctx, cut := context.WithCancel(t.Context())
	defer cut()
	b.SetFaults(boardtest.Faults{ToBoard: func(data []byte) []byte {
		if step--; step >= 0 {
			return data
		}
		cut()
		return data[:len(data)/2]
	}})
	if _, err := in.Install(ctx, ""); err != nil && !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	b.Unplug()
	b.SetFaults(boardtest.Faults{})
	b.Plug()
	installs(t, in, b, "")
	if got := onBoard(b, "main.py.bak"); got != theirs {
		t.Errorf("their main.py is now %q", got)
	}
	return ctx.Err() == nil
}

func TestAFileThatArrivesDamagedReplacesNothingAndTheInstallCanBeRunAgainAtOnce(t *testing.T) {
	t.Parallel()
	b := boardtest.New(t)
	b.Plug()
	in := installer(t, b.Hub(), agree)
	b.SetFaults(boardtest.Faults{ToBoard: func(data []byte) []byte {
		return bytes.Replace(data, []byte(`base64("IiIi`), []byte(`base64("AAAA`), 1)
	}})
	_, err := in.Install(t.Context(), "")
	wantError(t, err, "read back differently")
	if want, _ := firmware.Files.ReadFile("agentdeck_buttons.py"); onBoard(b, "agentdeck_buttons.py") != string(want) {
		t.Error("the damaged file was moved into place")
	}
	b.SetFaults(boardtest.Faults{})
	installs(t, in, b, "") // the board is still at the raw prompt
}

func TestTheBoardsOwnErrorIsPassedOn(t *testing.T) {
	t.Parallel()
	b := boardtest.Blank(t)
	if err := os.Mkdir(filepath.Join(b.Flash, loader+staging), 0o700); err != nil {
		t.Fatal(err)
	}
	b.Plug()
	_, err := installer(t, b.Hub(), agree).Install(t.Context(), "")
	wantError(t, err, `write main.py: the board raised "OSError`)
}

// stillDeck shows one frame.
type stillDeck screen.Frame

func (d stillDeck) Frames(ctx context.Context) iter.Seq2[deck.View, error] {
	return func(yield func(deck.View, error) bool) {
		if yield(deck.View{Frame: screen.Frame(d)}, nil) {
			<-ctx.Done()
		}
	}
}

func (stillDeck) Press(context.Context, deck.Edge) error { return nil }

func TestARunningMirrorLendsTheBoardAndTakesItBack(t *testing.T) {
	t.Parallel()
	for before, board := range map[session.BoardState]func(testing.TB) *boardtest.Board{
		session.BoardConnected: boardtest.New,
		session.BoardInREPL:    boardtest.Blank,
	} {
		t.Run(string(before), func(t *testing.T) {
			b := board(t)
			b.Plug()
			in := installer(t, b.Hub(), agree)
			states, frame := make(chan session.Board, 100), screen.Frame{1, 2, 3}
			m := mirror.Mirror{
				Deck: stillDeck(frame), Finder: b.Hub(), Lease: in.Lease, Heartbeat: 200 * time.Millisecond,
				Settings: mirror.Settings{Controller: "ssd1306"}, Report: func(b session.Board) { states <- b },
			}
			var running sync.WaitGroup
			running.Go(func() { m.Run(t.Context()) })
			t.Cleanup(running.Wait)
			mirrored := <-states
			if got, _ := in.List(t.Context(), mirrored); len(got) != 1 || got[0].State != before {
				t.Errorf("listed %v", got)
			}
			installs(t, in, b, "")
			b.Await("the mirror's frame", func(p boardtest.Panel) bool { return p.Frame == frame })
		})
	}
}

func TestTheInstallerNeverGuessesWhichBoard(t *testing.T) {
	hub := t.TempDir()
	in := installer(t, boardtest.Hub(hub), agree)
	_, err := in.Install(t.Context(), "")
	wantError(t, err, "hold BOOT")
	write(t, hub, "ttyACM0", nil)
	write(t, hub, "ttyACM1", nil)
	_, err = in.Install(t.Context(), "")
	wantError(t, err, "choose one with --port")
}

func uf2(family, blocks uint32) []byte {
	block := append([]byte("UF2\nWQ]\x9e"), make([]byte, 504)...)
	binary.LittleEndian.PutUint32(block[24:], blocks)
	binary.LittleEndian.PutUint32(block[28:], family)
	return block
}

func TestABoardInBOOTSELGetsTheUF2AndThenTheFirmware(t *testing.T) {
	t.Parallel()
	b, drive, downloads := boardtest.Blank(t), t.TempDir(), t.TempDir()
	write(t, drive, "INFO_UF2.TXT", []byte("UF2 Bootloader v3.0\r\nBoard-ID: RPI-RP2\r\n"))
	in := installer(t, b.Hub(), refuse)
	in.Drives = func() []string { return []string{downloads, drive} }
	if got, _ := in.List(t.Context(), session.Board{}); len(got) != 1 || got[0].State != session.BoardBootsel {
		t.Errorf("listed %v", got)
	}
	image := uf2(0xe48bff56, 1)
	good := write(t, downloads, "good.uf2", image)
	for file, want := range map[string]string{
		"": "--uf2 FILE",
		write(t, downloads, "page.uf2", []byte("<html>")):     "is not a UF2 file",
		write(t, downloads, "rp2350.uf2", uf2(0xe48bff59, 1)): "another chip",
		write(t, downloads, "half.uf2", uf2(0xe48bff56, 2)):   "cut short",
		good: errRefused.Error(),
	} {
		_, err := in.Install(t.Context(), file)
		wantError(t, err, want)
	}
	if entries, _ := os.ReadDir(drive); len(entries) != 1 {
		t.Fatalf("the drive holds %v", entries)
	}

	in.Confirm = agree
	in.Progress = func(message.Message) {
		path := filepath.Join(drive, "micropython.uf2")
		if copied, _ := os.ReadFile(path); bytes.Equal(copied, image) {
			os.Remove(path)
			b.Plug()
		}
	}
	installs(t, in, b, good)
}
