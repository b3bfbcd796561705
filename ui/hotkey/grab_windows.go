package hotkey

import (
	"runtime"
	"unicode"
	"unsafe"

	"golang.org/x/sys/windows"

	"agentdeck/core/prefs"
)

// Check says why this desktop can have no hotkey. This system always can.
func Check() error { return nil }

const (
	modAlt      = 1
	modControl  = 2
	modShift    = 4
	modWin      = 8
	modNoRepeat = 0x4000

	wmQuit   = 0x12
	wmHotkey = 0x312
	vkF1     = 0x70
)

// grab takes a thread, since a hotkey belongs to the one that asked for it.
func grab(c prefs.Chord, press func()) (release func(), err error) {
	user32 := windows.NewLazySystemDLL("user32.dll")
	key := uintptr(unicode.ToUpper(rune(c.Char)))
	if c.Char == 0 {
		key = uintptr(vkF1 + c.F - 1)
	}
	thread := make(chan uint32)
	ended := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		defer close(ended)
		var message struct {
			_    windows.HWND
			kind uint32
			_    [5]uint64
		}
		// A thread gets its queue of messages at the first look into it.
		_, _, _ = user32.NewProc("PeekMessageW").Call(uintptr(unsafe.Pointer(&message)), 0, 0, 0, 0)
		modifiers := mask(c, modControl, modAlt, modShift, modWin) | modNoRepeat
		if ok, _, _ := user32.NewProc("RegisterHotKey").Call(0, 1, uintptr(modifiers), key); ok == 0 {
			return
		}
		defer user32.NewProc("UnregisterHotKey").Call(0, 1) //nolint:errcheck // the thread ends anyway
		thread <- windows.GetCurrentThreadId()
		for {
			if more, _, _ := user32.NewProc("GetMessageW").Call(uintptr(unsafe.Pointer(&message)), 0, 0, 0); int32(more) <= 0 {
				return
			}
			if message.kind == wmHotkey {
				press()
			}
		}
	}()
	select {
	case <-ended:
		return nil, errTaken
	case id := <-thread:
		return func() {
			if sent, _, _ := user32.NewProc("PostThreadMessageW").Call(uintptr(id), wmQuit, 0, 0); sent != 0 {
				<-ended
			}
		}, nil
	}
}

func mayWork() bool { return Check() == nil }
