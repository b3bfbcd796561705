package proc

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"agentdeck/core/session"
)

// Ctrl-C can be sent only to one's own console, and a process has one. So this program is run again to send it.

// interruptArgument comes first on that run's command line, and the pids follow.
const interruptArgument = "--interrupt-consoles"

// servesInterrupts is set once this program is known to take [interruptArgument].
var servesInterrupts bool

var kernel32 = windows.NewLazySystemDLL("kernel32.dll")

// ServeInterrupts must be called as a program starts, if [EndTerminalTree] is to ask before it kills.
// In the run that sends Ctrl-C, it does so and exits.
func ServeInterrupts() {
	servesInterrupts = true
	if len(os.Args) < 2 || os.Args[1] != interruptArgument {
		return
	}
	var pids []int
	for _, arg := range os.Args[2:] {
		pid, _ := strconv.Atoi(arg) // no process has the pid 0
		pids = append(pids, pid)
	}
	if !interruptConsoles(pids) {
		os.Exit(1)
	}
	os.Exit(0)
}

// interrupt sends Ctrl-C to the processes, and reports whether any got it.
func interrupt(ctx context.Context, keys []session.Key) (asked bool) {
	own, err := os.Executable()
	if err != nil || !servesInterrupts {
		return false
	}
	cmd := exec.CommandContext(ctx, own, interruptArgument)
	for _, key := range keys {
		if Alive(key) && !PredatesTest(key.PID) {
			cmd.Args = append(cmd.Args, strconv.Itoa(key.PID))
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
	return cmd.Run() == nil
}

// interruptConsoles sends Ctrl-C once to each console of the processes. It reaches all that are
// there, so a console is left out if it has any others than those above them, such as their shell.
func interruptConsoles(pids []int) (sent bool) {
	reached := map[int]bool{}
	for _, pid := range pids {
		if reached[pid] {
			continue
		}
		attached := attachConsole(pid)
		above := Lineage(pid)
		bystander := func(other int) bool {
			isAbove := slices.ContainsFunc(above, func(p Process) bool { return p.PID == other })
			return other == os.Getppid() || other != os.Getpid() && !isAbove && !slices.Contains(pids, other)
		}
		if len(attached) == 0 || slices.ContainsFunc(attached, bystander) {
			continue
		}
		_, _, _ = kernel32.NewProc("SetConsoleCtrlHandler").Call(0, 1) // which has this process ignore it
		if windows.GenerateConsoleCtrlEvent(windows.CTRL_C_EVENT, 0) == nil {
			sent = true
		}
		for _, other := range attached {
			reached[other] = true
		}
	}
	return sent
}

// attachConsole moves this process to another's console, and lists all that are on it. It lists none if that fails.
func attachConsole(pid int) (attached []int) {
	_, _, _ = kernel32.NewProc("FreeConsole").Call() // it may have none
	if ok, _, _ := kernel32.NewProc("AttachConsole").Call(uintptr(pid)); ok == 0 {
		return nil
	}
	list := make([]uint32, 1024)
	count, _, _ := kernel32.NewProc("GetConsoleProcessList").Call(uintptr(unsafe.Pointer(&list[0])), uintptr(len(list)))
	if int(count) > len(list) {
		return nil
	}
	for _, other := range list[:count] {
		attached = append(attached, int(other))
	}
	return attached
}

// staysOnTerminal is false for a child with no console, such as a daemon or a browser. Helpers often have a hidden one of their own.
func staysOnTerminal(child, _ Process) bool {
	console, err := consoleOf(child.PID)
	return err == nil && console != 0 && console != windows.InvalidHandle
}

// consoleOf reads a process's own handle of its console.
func consoleOf(pid int) (windows.Handle, error) {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.PROCESS_VM_READ, false, uint32(pid))
	if err != nil {
		return 0, err
	}
	defer windows.CloseHandle(h) //nolint:errcheck // nothing depends on it
	// It is PROCESS_BASIC_INFORMATION, with no pointers, since they are into the other process.
	var info struct {
		_, block uintptr
		_        [4]uintptr
	}
	if err := windows.NtQueryInformationProcess(h, windows.ProcessBasicInformation, unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil); err != nil {
		return 0, err
	}
	parameters, err := readWord(h, info.block+unsafe.Offsetof(windows.PEB{}.ProcessParameters))
	if err != nil {
		return 0, err
	}
	console, err := readWord(h, parameters+unsafe.Offsetof(windows.RTL_USER_PROCESS_PARAMETERS{}.ConsoleHandle))
	return windows.Handle(console), err
}

func readWord(process windows.Handle, address uintptr) (word uintptr, err error) {
	err = windows.ReadProcessMemory(process, address, (*byte)(unsafe.Pointer(&word)), unsafe.Sizeof(word), nil)
	return word, err
}
