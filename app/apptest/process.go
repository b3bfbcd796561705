package apptest

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"agentdeck/app/detach"
)

// stopGrace is how long a process gets to tidy up.
const stopGrace = 10 * time.Second

// Process runs in the background, in a session of its own, until the test ends.
type Process struct {
	*exec.Cmd
	output string // the file that takes stdout and stderr
	ended  chan struct{}
	err    error // set before ended is closed
}

// Spawn starts a command of AgentDeck. What it printed is shown if the test fails.
func (r *Rig) Spawn(args ...string) *Process {
	r.T.Helper()
	p := r.SpawnProgram(r.Program, args...)
	r.T.Cleanup(func() {
		p.Stop()
		if r.T.Failed() || strings.Contains(p.Printed(), "DATA RACE") {
			r.T.Errorf("agentdeck %s printed:\n%s", args, p.Printed())
		}
	})
	return p
}

// SpawnProgram starts any program.
func (r *Rig) SpawnProgram(program string, args ...string) *Process {
	r.T.Helper()
	return r.SpawnCommand(r.Command(program, args...))
}

// SpawnCommand starts a command whose input the caller has set.
func (r *Rig) SpawnCommand(cmd *exec.Cmd) *Process {
	r.T.Helper()
	output, err := os.CreateTemp(r.Root, "output")
	r.Must(err)
	defer output.Close()
	cmd.Stdout = output
	cmd.Stderr = output
	cmd.SysProcAttr = detach.Attr()
	r.Must(cmd.Start())
	p := &Process{Cmd: cmd, output: output.Name(), ended: make(chan struct{})}
	go func() {
		p.err = cmd.Wait()
		close(p.ended)
	}()
	r.T.Cleanup(p.Stop)
	return p
}

// Printed returns its stdout and stderr so far.
func (p *Process) Printed() string {
	text, _ := os.ReadFile(p.output) // it lasts as long as the rig
	return string(text)
}

// Running reports whether it has yet to end.
func (p *Process) Running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// Wait waits for its end, and returns how it ended.
func (p *Process) Wait() error {
	<-p.ended
	return p.err
}

// Kill ends it as a crash would, and leaves its children alone.
func (p *Process) Kill() {
	_ = p.Process.Kill() // it may have ended
	<-p.ended
}

// Stop lets it tidy up, and then kills what is left of its process group.
func (p *Process) Stop() {
	if !p.Running() {
		return
	}
	_ = p.Process.Signal(syscall.SIGTERM) // it may have ended
	select {
	case <-p.ended:
	case <-time.After(stopGrace):
	}
	killGroup(p.Process.Pid)
	p.Kill()
}
