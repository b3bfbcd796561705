package startup

import (
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sys/windows"

	"agentdeck/providers/proc"
)

// Prepare lets Explorer start the program, and keeps its children from flashing a console.
// It must be called before any goroutine starts.
func Prepare() {
	proc.ServeInterrupts()
	cobra.MousetrapHelpText = ""
	if page, _ := windows.GetConsoleCP(); page == 0 {
		borrowConsole()
	}
}

// borrowConsole gives the process a console with no window, which every child then shares in
// place of opening its own. Only a new process can be given one, so that of a brief shell is kept.
// If any step fails, the program works all the same.
func borrowConsole() {
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return
	}
	shell := exec.Command(filepath.Join(system, "cmd.exe"), "/d")
	shell.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	in, err := shell.StdinPipe()
	if err != nil {
		return
	}
	out, err := shell.StdoutPipe()
	if err != nil {
		return
	}
	if err := shell.Start(); err != nil {
		return
	}
	_, _ = out.Read(make([]byte, 1)) // once it prints, it has its console
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("AttachConsole").Call(uintptr(shell.Process.Pid))
	in.Close()
	_ = shell.Wait()
}
