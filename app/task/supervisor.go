package task

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	"agentdeck/app/self"
	"agentdeck/providers"
)

const (
	// saveEvery bounds how often the record is rewritten.
	saveEvery = 100 * time.Millisecond
	// censusEvery is how often the processes are written down, for when nobody is left to adopt them.
	// The first looks come sooner, since a CLI starts its helpers first.
	censusEvery = 2 * time.Second
	// drainWithin is how long a program outside the task, such as a tmux server, may hold its output open.
	drainWithin = 5 * time.Second

	// inner is the last argument of the supervisor proper.
	inner = "inner"
)

// order is what a supervisor reads on its standard input. Its own environment and folder are the CLI's.
// It answers with a JSON string: why nothing was started, or none. When its input ends, the CLI gets Stdin.
type order struct {
	Record  record
	Timeout time.Duration
	Program string
	Args    []string
	Dir     string
	Stdin   string
}

// Supervise is the command [providers.TaskCommand], whose first argument is a task's folder.
// It runs as two processes, a guard and below that the supervisor. If either is killed, the other ends the task.
func Supervise(ctx context.Context, args []string) error {
	run := guard
	if slices.Contains(args[1:], inner) {
		run = supervise
	}
	if err := run(ctx, args[0]); err != nil {
		return answer(err.Error())
	}
	return nil
}

func answer(failure string) error { return json.NewEncoder(os.Stdout).Encode(failure) }

func supervisorCommand(args ...string) (*exec.Cmd, error) {
	return self.Command(append([]string{providers.TaskCommand}, args...)...)
}

// guard does nothing but outlive the supervisor.
func guard(ctx context.Context, folder string) error {
	cmd, err := supervisorCommand(folder, inner)
	if err != nil {
		return err
	}
	cmd.Stdin, cmd.Stdout = os.Stdin, os.Stdout
	t, err := plant(cmd, cmd.Start)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Signal(syscall.SIGTERM) })() // it may have ended
	<-t.exited
	last, _ := readRecord(folder) // with none, nothing was started
	t.known, t.group = last.keys(), last.PID
	t.end()
	return nil
}

// supervise runs the CLI to its end. It fails only before it has answered.
func supervise(ctx context.Context, folder string) error {
	var o order
	if err := json.NewDecoder(os.Stdin).Decode(&o); err != nil {
		return fmt.Errorf("cannot read the task: %w", err)
	}
	ctx, cut := context.WithCancel(ctx)
	defer cut()
	go func() {
		_ = providers.AwaitExit(ctx, o.Record.Guard.key()) // either way, it is over
		cut()
	}()

	t, stdout, stderr, err := o.start()
	if err != nil {
		return err
	}
	r, now := o.Record, time.Now()
	r.Supervisor, r.PID = processOf(t.self), t.group
	r.State, r.Started, r.Heard, r.Deadline = Running, now, now, now.Add(o.Timeout)
	j := &journal{folder: folder, stale: make(chan struct{}, 1), record: r, stream: providers.Builtin().Stream(r.Provider, o.Dir)}
	j.count(t.census())
	// The record comes first, so that a coordinator which dies meanwhile leaves a task that is on file, or none.
	if err = j.save(); err == nil {
		err = answer("")
	}
	if err != nil {
		t.end()
		return fmt.Errorf("cannot keep the task: %w", err)
	}

	var readers sync.WaitGroup
	readers.Go(func() { readLines(stdout, providers.MaxRecord, j.stdout) })
	readers.Go(func() { readLines(stderr, maxEvent, j.stderr) })
	how := watch(ctx, t, j, o.Timeout)
	t.end()
	drained, done := context.WithTimeout(context.Background(), drainWithin)
	go func() {
		readers.Wait()
		done()
	}()
	<-drained.Done()
	j.count(t.census())
	j.close(how)
	persist(ctx, j.saveEnd)
	return nil
}

// persist repeats a write until it works or ctx ends. The task reads as running meanwhile, since only this process has its answer.
func persist(ctx context.Context, write func() error) {
	pause := saveEvery
	for write() != nil {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
			pause = min(2*pause, censusEvery)
		}
	}
}

// start starts the CLI, and returns its output.
func (o order) start() (t *tree, stdout, stderr io.Reader, err error) {
	cmd := exec.Command(o.Program, o.Args...)
	if _, err := exec.LookPath(o.Program); err != nil {
		return nil, nil, nil, fmt.Errorf("%s is not installed, or not on your PATH", o.Program)
	}
	stderr, complaints, err := os.Pipe()
	if err != nil {
		return nil, nil, nil, err
	}
	defer complaints.Close()
	cmd.Stderr, cmd.SysProcAttr = complaints, dependent()
	var stdin *os.File
	t, err = plant(cmd, func() (err error) {
		stdin, stdout, err = startPiped(cmd)
		return err
	})
	if err != nil {
		return nil, nil, nil, fmt.Errorf("cannot start %s: %w", o.Program, err)
	}
	go func() {
		defer stdin.Close()
		_, _ = io.Copy(io.Discard, os.Stdin)
		_, _ = stdin.WriteString(o.Stdin) // a CLI that does not read it shows that in its own way
	}()
	return t, stdout, stderr, nil
}

// watch keeps the record fresh until the CLI exits, or must be ended.
func watch(ctx context.Context, t *tree, j *journal, timeout time.Duration) ending {
	pause := saveEvery
	watchdog, census := time.After(timeout), time.After(pause)
	var rested <-chan time.Time
	for stale := j.stale; ; {
		select {
		case exit := <-t.exited:
			return ending{exit: exit}
		case <-watchdog:
			return ending{timedOut: true}
		case <-ctx.Done():
			return ending{cut: true}
		case <-census:
			j.count(t.census())
			pause = min(2*pause, censusEvery)
			census = time.After(pause)
		case <-stale:
			stale, rested = nil, time.After(saveEvery)
			if j.save() != nil { // as on Windows, while the record is being read
				j.touch()
			}
		case <-rested:
			stale = j.stale
		}
	}
}
