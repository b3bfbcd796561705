//go:build unix

package run

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// The system ignores Ctrl-Z in a program that has no parent in its own session, where a shell usually is.
// So the relay starts a second process, the session's leader, which stands in for the shell on the pty.
//
// The leader sends the relay the program's pid, in four bytes, and then the number of each signal that stops the program.
// The relay sends the number of a signal to pass on, or one of these.
const (
	continueInForeground byte = 0xFE
	continueInBackground byte = 0xFF
)

// leadSession runs the program as a shell would, and ends as it does.
// Its arguments are the descriptor of the connection to the relay, the program's path, and its command line.
func leadSession(args []string) int {
	if len(args) < 3 {
		return exitUsage
	}
	fd, err := strconv.Atoi(args[0])
	if err != nil {
		return exitUsage
	}
	unix.CloseOnExec(fd)
	control := os.NewFile(uintptr(fd), "control")
	relay := os.Getppid()
	takeName(args[2])
	signals := catchSignals()
	pid, err := startInForeground(args[1], args[2:])
	if err != nil {
		return cannotRun(args[2], err)
	}
	_, _ = control.Write(binary.BigEndian.AppendUint32(nil, uint32(pid))) // a relay that has gone is noticed by the reader
	signal.Ignore(syscall.SIGTTOU)                                        // or else it could not take the foreground back
	go passSignals(pid, signals, readMessages(control))

	for {
		var status syscall.WaitStatus
		_, err := syscall.Wait4(pid, &status, syscall.WUNTRACED, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return cannotRun(args[2], err)
		case status.Stopped():
			if _, err := control.Write([]byte{byte(status.StopSignal())}); err != nil {
				_ = syscall.Kill(-pid, syscall.SIGCONT) // with the relay gone, nobody else would
			}
		default:
			// The foreground is hung up on as the leader ends, which must not reach what the program left running.
			passForeground(pid, ownGroup())
			if os.Getppid() == relay {
				_ = syscall.Kill(relay, syscall.SIGCONT) // it is stopped, if the program was ended while suspended
			}
			return endLike(status)
		}
	}
}

// readPID returns the pid that the leader sends, or 0 if it could not start the program.
func readPID(control *os.File) int {
	var pid [4]byte
	_, _ = io.ReadFull(control, pid[:])
	return int(binary.BigEndian.Uint32(pid[:]))
}

func startInForeground(path string, args []string) (pid int, err error) {
	attributes := &syscall.ProcAttr{
		Env:   os.Environ(),
		Files: []uintptr{0, 1, 2},
		Sys:   &syscall.SysProcAttr{Foreground: true, Ctty: unix.Stdin},
	}
	pid, err = syscall.ForkExec(path, args, attributes)
	if errors.Is(err, syscall.ENOEXEC) {
		return syscall.ForkExec(shell, shellArgs(path, args), attributes)
	}
	return pid, err
}

// passSignals signals the program's group for the relay and for this process, and hangs up on it if the relay is killed.
func passSignals(group int, own <-chan os.Signal, messages <-chan byte) {
	signalGroup := func(sig syscall.Signal) { _ = syscall.Kill(-group, sig) } // it may just have ended
	for {
		select {
		case sig := <-own:
			signalGroup(sig.(syscall.Signal))
		case message, connected := <-messages:
			switch {
			case !connected:
				passForeground(ownGroup(), group)
				signalGroup(syscall.SIGHUP)
				signalGroup(syscall.SIGCONT)
				messages = nil
			case message == continueInForeground:
				passForeground(ownGroup(), group)
				signalGroup(syscall.SIGCONT)
			case message == continueInBackground:
				passForeground(group, ownGroup())
				signalGroup(syscall.SIGCONT)
			default:
				signalGroup(syscall.Signal(message))
			}
		}
	}
}

// passForeground gives the terminal to a group if another has it. A job that the program has put in front keeps it, and so gets the hangup.
func passForeground(from, to int) {
	holder, err := foregroundGroup(unix.Stdin)
	if err == nil && holder == from {
		_ = unix.IoctlSetPointerInt(unix.Stdin, unix.TIOCSPGRP, to) // it fails only if the group or the terminal has gone
	}
}
