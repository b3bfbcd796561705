package raise

import (
	"context"
	"path/filepath"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"

	"agentdeck/core/session"
)

func desktops(session.Terminal) []desktop { return []desktop{listed{win32{}}} }

// Check says why no window can be raised. This system always has a way.
func Check(context.Context) error { return nil }

type win32 struct{}

var user32 = windows.NewLazySystemDLL("user32.dll")

func call(name string, args ...uintptr) uintptr {
	result, _, _ := user32.NewProc(name).Call(args...) // the error is set even on success
	return result
}

// listing has what [collect] has found. A pointer that is passed through Windows would go stale when the stack moves.
var listing struct {
	sync.Mutex
	windows []window
}

// collect is made once, since a callback is never freed. A console's window names the shell
// in it as its process, and is owned by Windows Terminal's window where that is the host.
var collect = sync.OnceValue(func() uintptr {
	return windows.NewCallback(func(w windows.HWND, _ uintptr) uintptr {
		const rootOwner, more = 3, 1
		var pid uint32
		root := windows.HWND(call("GetAncestor", uintptr(w), rootOwner))
		if _, err := windows.GetWindowThreadProcessId(w, &pid); err == nil && windows.IsWindowVisible(w) && windows.IsWindowVisible(root) && !isShell(pid) {
			listing.windows = append(listing.windows, window{ID: uint64(root), PID: int(consoleClient(pid)), Title: titleOf(root), Focused: root == windows.GetForegroundWindow()})
		}
		return more
	})
})

// consoleClient returns the program that a console's host was started for, where the window names the host. Any other pid stays.
func consoleClient(pid uint32) uint32 {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return pid
	}
	defer windows.CloseHandle(process) //nolint:errcheck // nothing depends on it
	path, size := make([]uint16, windows.MAX_PATH), uint32(windows.MAX_PATH)
	err = windows.QueryFullProcessImageName(process, 0, &path[0], &size)
	if err != nil || !strings.EqualFold(filepath.Base(windows.UTF16ToString(path)), "conhost.exe") {
		return pid
	}
	var info windows.PROCESS_BASIC_INFORMATION
	if windows.NtQueryInformationProcess(process, windows.ProcessBasicInformation, unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil) != nil {
		return pid
	}
	return uint32(info.InheritedFromUniqueProcessId)
}

func titleOf(w windows.HWND) string {
	title := make([]uint16, 512)
	_, _, _ = user32.NewProc("GetWindowTextW").Call(uintptr(w), uintptr(unsafe.Pointer(&title[0])), uintptr(len(title))) // it may have none
	return windows.UTF16ToString(title)
}

// isShell tells Explorer, which is nearly everybody's ancestor and nobody's terminal.
func isShell(pid uint32) bool {
	var shell uint32
	_, err := windows.GetWindowThreadProcessId(windows.GetShellWindow(), &shell)
	return err == nil && pid == shell
}

func (win32) list(context.Context) ([]window, error) {
	listing.Lock()
	defer listing.Unlock()
	listing.windows = nil
	err := windows.EnumWindows(collect(), nil)
	return listing.windows, err
}

func (win32) focus(_ context.Context, id uint64) error {
	if call("IsIconic", uintptr(id)) != 0 {
		call("ShowWindow", uintptr(id), windows.SW_RESTORE)
	}
	// Only the process that gave the last input may take the foreground, so give an empty one.
	call("mouse_event", 0, 0, 0, 0, 0)
	call("SetForegroundWindow", uintptr(id))
	// Under Wine that gives it only the keyboard. Waiting for the move could hang with the window's program.
	const top, keepSize, keepPlace, dontWait = 0, 0x1, 0x2, 0x4000
	call("SetWindowPos", uintptr(id), top, 0, 0, 0, 0, keepSize|keepPlace|dontWait)
	return nil // the caller looks whether it worked
}
