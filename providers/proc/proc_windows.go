package proc

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

func open(pid int) (windows.Handle, error) {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(pid))
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) {
		return 0, ErrGone
	}
	return h, err
}

// Stat reads a process. Windows has no terminal's path, and no background: every process on a console can read it.
func Stat(pid int) (Process, error) {
	h, err := open(pid)
	if err != nil {
		return Process{}, err
	}
	defer windows.CloseHandle(h) //nolint:errcheck // nothing depends on it
	// A process that has ended can be opened for as long as anyone holds it.
	if event, _ := windows.WaitForSingleObject(h, 0); event == windows.WAIT_OBJECT_0 {
		return Process{}, ErrGone
	}
	var created, unused windows.Filetime
	var info windows.PROCESS_BASIC_INFORMATION
	if err := errors.Join(
		windows.GetProcessTimes(h, &created, &unused, &unused, &unused),
		windows.NtQueryInformationProcess(h, windows.ProcessBasicInformation, unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil),
	); err != nil {
		return Process{}, fmt.Errorf("read process %d: %w", pid, err)
	}
	started := time.Unix(0, created.Nanoseconds())
	return Process{PID: pid, Parent: int(info.InheritedFromUniqueProcessId), Start: started.UnixMicro(), Started: started, Foreground: true}, nil
}

func mayHaveTerminal() []int { return nil }

func childrenByParent() map[int][]int {
	list, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil
	}
	defer windows.CloseHandle(list) //nolint:errcheck // nothing depends on it
	children := map[int][]int{}
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err := windows.Process32First(list, &entry); err == nil; err = windows.Process32Next(list, &entry) {
		name := strings.ToLower(windows.UTF16ToString(entry.ExeFile[:]))
		if name != "conhost.exe" && name != "openconsole.exe" { // the system's part of a console, and no program of its parent's
			children[int(entry.ParentProcessID)] = append(children[int(entry.ParentProcessID)], int(entry.ProcessID))
		}
	}
	return children
}

func environ(pid int) []string {
	env, _ := handle(pid).Environ() // unreadable is empty
	for _, entry := range env {
		if home, ok := strings.CutPrefix(entry, "USERPROFILE="); ok { // which is what Windows's CLIs take for HOME
			return append(env, "HOME="+home)
		}
	}
	return env
}
