//go:build !darwin && !windows

package hotkey

import (
	"os"
	"slices"

	"github.com/jezek/xgb/xproto"

	"agentdeck/core/message"
	"agentdeck/core/prefs"
	"agentdeck/ui/x11"
)

func grabX11(c prefs.Chord, press func()) (release func(), err error) {
	d, err := x11.Open(os.Getenv("DISPLAY"))
	if err != nil {
		return nil, err
	}
	release = func() {
		_ = xproto.UngrabKeyChecked(d.Conn, xproto.GrabAny, d.Root, xproto.ModMaskAny).Check() // closing does it too, but later
		d.Close()
	}
	if err := grabKey(d, c); err != nil {
		release()
		return nil, err
	}
	go listen(d, press)
	return release, nil
}

func grabKey(d x11.Display, c prefs.Chord) error {
	code, err := keycode(d, c)
	if err != nil {
		return err
	}
	modifiers := uint16(mask(c, xproto.ModMaskControl, xproto.ModMask1, xproto.ModMaskShift, xproto.ModMask4))
	// To X, Caps Lock and Num Lock make other chords.
	for _, locks := range []uint16{0, xproto.ModMaskLock, xproto.ModMask2, xproto.ModMaskLock | xproto.ModMask2} {
		request := xproto.GrabKeyChecked(d.Conn, false, d.Root, modifiers|locks, code, xproto.GrabModeAsync, xproto.GrabModeAsync)
		if err := request.Check(); err != nil {
			return errTaken
		}
	}
	return nil
}

func keycode(d x11.Display, c prefs.Chord) (xproto.Keycode, error) {
	const f1 = 0xffbe
	symbol := xproto.Keysym(c.Char)
	if c.Char == 0 {
		symbol = xproto.Keysym(f1 + c.F - 1)
	}
	setup := xproto.Setup(d.Conn)
	layout, err := xproto.GetKeyboardMapping(d.Conn, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	if err != nil {
		return 0, err
	}
	i := slices.Index(layout.Keysyms, symbol)
	if i < 0 {
		return 0, message.Plain(message.Phrase("the keyboard has no such key"))
	}
	return setup.MinKeycode + xproto.Keycode(i/int(layout.KeysymsPerKeycode)), nil
}

// listen ends with the connection. A held key repeats as a release and a press at the same time.
func listen(d x11.Display, press func()) {
	var released xproto.Timestamp
	for {
		event, err := d.WaitForEvent()
		switch e := event.(type) {
		case xproto.KeyReleaseEvent:
			released = e.Time
		case xproto.KeyPressEvent:
			if e.Time != released {
				press()
			}
		case nil:
			if err == nil {
				return
			}
		}
	}
}
