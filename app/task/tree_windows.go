package task

import (
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"agentdeck/app/detach"
	"agentdeck/core/session"
)

// adoptOrphans puts this process, and so all that it starts, in a job that dies when it does.
func adoptOrphans() error {
	job, err := windows.CreateJobObject(nil, nil) // only our exit closes it
	if err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(job, windows.CurrentProcess())
}

// cliProcAttr returns how the CLI is started.
func cliProcAttr() *syscall.SysProcAttr { return detach.Attr() }

func reap(cmd *exec.Cmd, exited chan<- int) {
	_ = cmd.Wait() // the status tells
	exited <- cmd.ProcessState.ExitCode()
}

// groupMembers leaves orphans to the job.
func groupMembers(int) []session.Key { return nil }

// killGroup leaves that to the job.
func killGroup(int) {}
