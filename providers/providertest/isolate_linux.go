package providertest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"agentdeck/core/testwait"

	"golang.org/x/sys/unix"
)

// isolate runs this binary twice more: as the first process of new namespaces,
// which prepares them, and below that as the tests. It returns their exit code.
func isolate(repo, tools string) (int, error) {
	// The parent-death signal and capabilities both belong to a thread.
	runtime.LockOSThread()
	self, err := os.Executable()
	if err != nil {
		return 1, err
	}
	if os.Getenv(stageEnv) == "init" && os.Getpid() == 1 {
		// Go's caches may be in /tmp too, and the test binary is in its work folder.
		keep := []string{repo, tools, filepath.Dir(self), os.Getenv("GOCACHE"), os.Getenv("GOMODCACHE"), os.Getenv(keepEnv)}
		if err := errors.Join(raiseLoopback(), mountPrivate(os.Getenv(scratchEnv), keep)); err != nil {
			return 1, fmt.Errorf("prepare the namespaces: %w; %s", err, needsNamespaces)
		}
		// Long pids are easier to tell from other numbers in a recording. Nothing else needs them.
		_ = os.WriteFile("/proc/sys/kernel/ns_last_pid", []byte("20000"), 0)
		return runAndReap(again(self, stageEnv+"=tests", "TMPDIR=/tmp"))
	}
	scratch, err := os.MkdirTemp("", "isolated")
	if err != nil {
		return 1, err
	}
	defer os.RemoveAll(scratch)
	cmd := again(self, stageEnv+"=init", scratchEnv+"="+scratch, toolsEnv+"="+tools)
	cmd.SysProcAttr = namespaces()
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 1, fmt.Errorf("enter new namespaces: %w; %s", err, needsNamespaces)
	}
	return cmd.ProcessState.ExitCode(), nil
}

const (
	// scratchEnv names the folder that becomes /tmp.
	scratchEnv = "AGENTDECK_RIG_SCRATCH"
	// keepEnv names one more folder below /tmp that stays in view, such as one for screenshots.
	keepEnv = "AGENTDECK_RIG_KEEP"
	// ttyGroup is the id of the group tty.
	ttyGroup = 5

	needsNamespaces = "real CLIs need root, or a system that allows unprivileged user namespaces"
)

func again(self string, env ...string) *exec.Cmd {
	cmd := exec.Command(self, os.Args[1:]...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}

func namespaces() *syscall.SysProcAttr {
	attr := &syscall.SysProcAttr{
		Cloneflags: unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWNS,
		Pdeathsig:  unix.SIGKILL,
	}
	if uid, gid := os.Getuid(), os.Getgid(); uid != 0 {
		attr.Cloneflags |= unix.CLONE_NEWUSER
		attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
		// Our one group passes for tty, to which sshd gives each terminal.
		attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: ttyGroup, HostID: gid, Size: 1}}
		attr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN}
	}
	return attr
}

func raiseLoopback() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	lo, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	lo.SetUint16(unix.IFF_UP)
	return os.NewSyscallError("raise loopback", unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, lo))
}

// mountPrivate mounts a new /proc, a new /dev/pts, so that no other's terminal wakes AgentDeck, and scratch
// as /tmp, where CLIs put sockets whatever TMPDIR says. The folders in keep stay where they were.
func mountPrivate(scratch string, keep []string) error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return os.NewSyscallError("make mounts private", err)
	}
	for _, dir := range keep {
		below, ok := strings.CutPrefix(dir, "/tmp/")
		if _, err := os.Stat(dir); !ok || err != nil {
			continue
		}
		if err := bind(dir, filepath.Join(scratch, below)); err != nil {
			return err
		}
	}
	return errors.Join(
		bind(scratch, "/tmp"),
		os.NewSyscallError("mount /dev/pts", unix.Mount("devpts", "/dev/pts", "devpts", unix.MS_NOSUID|unix.MS_NOEXEC, "newinstance,ptmxmode=666")),
		os.NewSyscallError("mount /proc", unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "")),
	)
}

func bind(from, to string) error {
	if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	return os.NewSyscallError("mount "+to, unix.Mount(from, to, "", unix.MS_BIND|unix.MS_REC, ""))
}

// runAndReap runs cmd without our capabilities, and collects orphans until it ends.
func runAndReap(cmd *exec.Cmd) (int, error) {
	if err := unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0); err != nil {
		return 1, os.NewSyscallError("drop capabilities", err)
	}
	if err := cmd.Start(); err != nil {
		return 1, err
	}
	for {
		var status unix.WaitStatus
		pid, err := unix.Wait4(-1, &status, 0, nil)
		if err != nil && !errors.Is(err, unix.EINTR) {
			return 1, os.NewSyscallError("wait", err)
		}
		if pid == cmd.Process.Pid {
			return status.ExitStatus(), nil
		}
	}
}

// endStrays kills the daemons that CLIs left behind in a rig, known by their
// home. It looks only at an isolated process table, where everything is ours.
func endStrays(home string) {
	if !isolated() || os.Getppid() != 1 {
		return
	}
	testwait.Eventually(func() bool {
		files, _ := filepath.Glob("/proc/[0-9]*/environ") // the pattern is valid
		none := true
		for _, file := range files {
			env, _ := os.ReadFile(file) // empty once the process has ended
			pid, err := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			if err == nil && bytes.Contains(env, []byte("HOME="+home+"\x00")) {
				_ = unix.Kill(pid, unix.SIGKILL)
				none = false
			}
		}
		return none
	})
}
