//go:build e2e && windows

package e2ewindows

import (
	"os"
	"os/exec"
	"path"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"

	"agentdeck/core/testwait"
)

var (
	user32   = windows.NewLazySystemDLL("user32.dll")
	kernel32 = windows.NewLazySystemDLL("kernel32.dll")
)

// findWindow returns a window that shows, by its class or else its title, or 0.
func findWindow(class, title string) windows.HWND {
	optional := func(text string) *uint16 {
		if text == "" {
			return nil
		}
		return windows.StringToUTF16Ptr(text)
	}
	found, _, _ := user32.NewProc("FindWindowW").Call(uintptr(unsafe.Pointer(optional(class))), uintptr(unsafe.Pointer(optional(title))))
	if !windows.IsWindowVisible(windows.HWND(found)) {
		return 0
	}
	return windows.HWND(found)
}

func (u *user) awaitWindow(class, title string) (window windows.HWND) {
	u.t.Helper()
	u.until("the window "+class+title, func() bool {
		window = findWindow(class, title)
		return window != 0
	})
	return window
}

func (u *user) until(what string, done func() bool) {
	u.t.Helper()
	if !testwait.Eventually(done) {
		u.screenshot("failure")
		u.t.Fatalf("gave up waiting for %s", what)
	}
}

// cover puts another program's window in front.
func (u *user) cover() {
	u.t.Helper()
	if findWindow("Notepad", "") == 0 {
		u.must(exec.Command("notepad").Start())
	}
	notepad := u.awaitWindow("Notepad", "")
	u.until("Notepad to be in front", func() bool {
		_, _, _ = user32.NewProc("SetForegroundWindow").Call(uintptr(notepad))
		_, _, _ = user32.NewProc("BringWindowToTop").Call(uintptr(notepad))
		return windows.GetForegroundWindow() == notepad && isOnTop(notepad)
	})
}

// raises checks that a gesture brings a window from behind another to the top, and gives it the keyboard.
func (u *user) raises(window windows.HWND, way string, gesture func()) {
	u.t.Helper()
	u.cover()
	gesture()
	u.until(way+" to give the window the keyboard", func() bool { return windows.GetForegroundWindow() == window })
	u.until(way+" to put the window on top", func() bool { return isOnTop(window) })
	u.screenshot(strings.ReplaceAll(way, " ", "-"))
}

// isOnTop looks at a point near the top left corner, where all of these windows overlap.
func isOnTop(window windows.HWND) bool {
	const x, y, root = 100, 100, 2
	found, _, _ := user32.NewProc("WindowFromPoint").Call(y<<32 | x)
	top, _, _ := user32.NewProc("GetAncestor").Call(found, root)
	return windows.HWND(top) == window
}

// onHost runs a program of the system that Wine runs on, and does not wait for it.
func (u *user) onHost(argv ...string) {
	u.t.Helper()
	u.must(exec.Command("start", append([]string{"/unix"}, argv...)...).Run())
}

// screenshot saves a picture of the desktop, if AGENTDECK_SHOTS names a folder for that.
func (u *user) screenshot(name string) {
	dir := os.Getenv("AGENTDECK_SHOTS")
	if dir == "" {
		return
	}
	file := path.Join(dir, "windows-"+name+".png")
	_ = os.Remove("Z:" + file)
	u.onHost("/usr/bin/magick", "import", "-window", "root", file)
	testwait.Eventually(func() bool {
		info, err := os.Stat("Z:" + file)
		return err == nil && info.Size() > 0
	})
}

// moveAside puts a small window where no other opens.
func moveAside(window windows.HWND) {
	const x, y, keepSize = 900, 60, 1
	_, _, _ = user32.NewProc("SetWindowPos").Call(uintptr(window), 0, x, y, 0, 0, keepSize)
}

// clickAt clicks a point of a window, counted from its top left corner.
func clickAt(window windows.HWND, x, y int32, button uintptr) {
	var frame windows.Rect
	_, _, _ = user32.NewProc("GetWindowRect").Call(uintptr(window), uintptr(unsafe.Pointer(&frame)))
	_, _, _ = user32.NewProc("SetCursorPos").Call(uintptr(frame.Left+x), uintptr(frame.Top+y))
	// Each event carries its place too, since Wine's pointer may jump back to X's at any time. The unit is 1/65536 of the screen.
	const moveTo, screenWidth, screenHeight = 0x8001, 0, 1
	width, _, _ := user32.NewProc("GetSystemMetrics").Call(screenWidth)
	height, _, _ := user32.NewProc("GetSystemMetrics").Call(screenHeight)
	for _, motion := range []uintptr{0, button, button << 1} { // there, down, and up
		_, _, _ = user32.NewProc("mouse_event").Call(moveTo|motion, uintptr(frame.Left+x)<<16/width, uintptr(frame.Top+y)<<16/height, 0, 0)
	}
}

// The mouse's buttons, as they go down.
const leftButton, rightButton = 0x2, 0x8

// The codes of two keys. A letter's is its capital.
const controlKey, altKey = 0x11, 0x12

// chord presses keys together, inside Wine. Through X, their release would give the keyboard back to X's own active window.
func chord(keys ...uintptr) {
	const down, up = 0, 2
	for _, motion := range []uintptr{down, up} {
		for _, key := range keys {
			_, _, _ = user32.NewProc("keybd_event").Call(key, 0, motion, 0)
		}
	}
}

// keyEvent is an INPUT_RECORD that holds a KEY_EVENT_RECORD.
type keyEvent struct {
	kind                     uint16
	down                     uint32
	repeats, key, scan, char uint16
	modifiers                uint32
}

// onConsoleOf calls f while this process is on another's console.
func (u *user) onConsoleOf(pid int, f func()) {
	u.t.Helper()
	free := kernel32.NewProc("FreeConsole")
	_, _, _ = free.Call()
	if attached, _, err := kernel32.NewProc("AttachConsole").Call(uintptr(pid)); attached == 0 {
		u.t.Fatal(err)
	}
	defer free.Call() //nolint:errcheck // nothing depends on it
	f()
}

func (u *user) consoleWindow(pid int) (window windows.HWND) {
	u.onConsoleOf(pid, func() {
		found, _, _ := kernel32.NewProc("GetConsoleWindow").Call()
		window = windows.HWND(found)
	})
	return window
}

// consoleText returns the start of what the console of a process holds.
func (u *user) consoleText(pid int) string {
	u.t.Helper()
	cells := make([]uint16, 4096)
	u.onConsoleOf(pid, func() {
		screen, err := os.OpenFile("CONOUT$", os.O_RDWR, 0)
		u.must(err)
		defer screen.Close()
		read := kernel32.NewProc("ReadConsoleOutputCharacterW")
		_, _, _ = read.Call(screen.Fd(), uintptr(unsafe.Pointer(&cells[0])), uintptr(len(cells)), 0, uintptr(unsafe.Pointer(new(uint32))))
	})
	return windows.UTF16ToString(cells)
}

// press types into the console of a process.
func (u *user) press(pid int, text string) {
	u.t.Helper()
	var events []keyEvent
	for _, char := range text {
		key, _, _ := user32.NewProc("VkKeyScanW").Call(uintptr(char))
		for _, down := range []uint32{1, 0} {
			events = append(events, keyEvent{kind: 1, down: down, repeats: 1, key: uint16(key & 0xFF), char: uint16(char)})
		}
	}
	u.onConsoleOf(pid, func() {
		input, err := os.OpenFile("CONIN$", os.O_RDWR, 0)
		u.must(err)
		defer input.Close()
		write := kernel32.NewProc("WriteConsoleInputW")
		if ok, _, err := write.Call(input.Fd(), uintptr(unsafe.Pointer(&events[0])), uintptr(len(events)), uintptr(unsafe.Pointer(new(uint32)))); ok == 0 {
			u.t.Fatal(err)
		}
	})
}
