package task

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	"agentdeck/app/self"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/wake"
	"agentdeck/providers/catalog"
	"agentdeck/providers/headless"
	"agentdeck/providers/marker"
	"agentdeck/providers/proc"
)

const (
	// saveEvery bounds how often the record is rewritten.
	saveEvery = 100 * time.Millisecond
	// listProcessesEvery is how often the processes are written down, for when nobody is left to adopt them.
	// The first listings come sooner, since a CLI starts its helpers first.
	listProcessesEvery = 2 * time.Second
	// drainWithin is how long a program outside the task, such as a tmux server, may hold its output open.
	drainWithin = 5 * time.Second

	// innerArgument, as the last argument, starts the supervisor in place of the guard.
	innerArgument = "inner"
)

// launchRequest is what a supervisor reads on its standard input. Its own environment and folder are the CLI's.
// It answers with a JSON string: why nothing was started, or none. When its input ends, the CLI gets Stdin.
type launchRequest struct {
	Record  record
	Timeout time.Duration
	Program string
	Args    []string
	Dir     string
	Stdin   string
}

// Supervise is the command [marker.TaskCommand], whose first argument is a task's folder.
// It runs as two processes, a guard and below that the supervisor. If either is killed, the other ends the task.
func Supervise(ctx context.Context, args []string) error {
	run := guard
	if slices.Contains(args[1:], innerArgument) {
		run = supervise
	}
	if err := run(ctx, args[0]); err != nil {
		return answer(err.Error())
	}
	return nil
}

// answer tells the coordinator why nothing was started, or with "", that the CLI runs.
func answer(failure string) error { return json.NewEncoder(os.Stdout).Encode(failure) }

func supervisorCommand(args ...string) (*exec.Cmd, error) {
	return self.Command(append([]string{marker.TaskCommand}, args...)...)
}

// guard starts the supervisor, waits for it, and ends any process of the task that it leaves behind.
func guard(ctx context.Context, folder string) error {
	cmd, err := supervisorCommand(folder, innerArgument)
	if err != nil {
		return err
	}
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	t, err := startTree(cmd, cmd.Start)
	if err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, func() { _ = cmd.Process.Signal(syscall.SIGTERM) }) // it may have ended
	defer stop()
	<-t.exited
	last, _ := readRecord(folder) // with none, nothing was started
	t.known = last.keys()
	t.group = last.PID
	t.end()
	endStrays(folder, nil)
	return nil
}

// supervise runs the CLI to its end. It fails only before it has answered.
func supervise(ctx context.Context, folder string) error {
	var req launchRequest
	if err := json.NewDecoder(os.Stdin).Decode(&req); err != nil {
		return message.New("task_request_unreadable", "cannot read the task: {cause}", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_ = proc.Wait(ctx, req.Record.Guard.key()) // either way, it is over
		cancel()
	}()

	t, stdout, stderr, err := req.start()
	if err != nil {
		return err
	}
	j := req.newJournal(folder, t)
	if err := announce(j); err != nil {
		t.end()
		return message.New("task_not_stored", "cannot save the task: {cause}", err)
	}

	var readers sync.WaitGroup
	readers.Go(func() { readLines(stdout, headless.MaxRecord, j.stdout) })
	readers.Go(func() { readLines(stderr, maxEvent, j.stderr) })
	how := watch(ctx, t, j, req.Timeout)
	t.end()
	waitAtMost(&readers, drainWithin)
	j.setProcesses(t.processes())
	j.close(how)
	wake.Retry(ctx, j.saveEnd) // the task reads as running meanwhile, since only this process has its answer
	return nil
}

// newJournal returns the journal of a task whose CLI has just started as t.
func (req launchRequest) newJournal(folder string, t *tree) *journal {
	now := time.Now()
	r := req.Record
	r.Supervisor = processOf(t.self)
	r.PID = t.group
	r.State = protocol.TaskRunning
	r.Started = now
	r.Heard = now
	r.Deadline = now.Add(req.Timeout)
	j := &journal{folder: folder, dirty: wake.NewSignal(), record: r, stream: headless.NewStream(catalog.Builtin(), r.Provider, req.Dir)}
	j.setProcesses(t.processes())
	return j
}

// announce writes the first record, and only then answers. So a coordinator that dies meanwhile leaves a task that is on file, or none.
func announce(j *journal) error {
	if err := j.save(); err != nil {
		return err
	}
	return answer("")
}

func waitAtMost(group *sync.WaitGroup, limit time.Duration) {
	done := make(chan struct{})
	go func() {
		group.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(limit):
	}
}

// start starts the CLI, and returns its output.
func (req launchRequest) start() (t *tree, stdout, stderr io.Reader, err error) {
	if _, err := exec.LookPath(req.Program); err != nil {
		return nil, nil, nil, message.New("program_not_on_path", "{program} is not installed, or not on your PATH", req.Program)
	}
	stderr, stderrWriter, err := os.Pipe()
	if err != nil {
		return nil, nil, nil, err
	}
	defer stderrWriter.Close()
	cmd := exec.Command(req.Program, req.Args...)
	cmd.Stderr = stderrWriter
	cmd.SysProcAttr = cliProcAttr()
	var stdin *os.File
	t, err = startTree(cmd, func() (err error) {
		stdin, stdout, err = startPiped(cmd)
		return err
	})
	if err != nil {
		return nil, nil, nil, message.New("program_not_started", "cannot start {program}: {cause}", req.Program, err)
	}
	go func() {
		defer stdin.Close()
		_, _ = io.Copy(io.Discard, os.Stdin) // the coordinator closes it once it has listed the task
		_, _ = stdin.WriteString(req.Stdin)  // a CLI that does not read it shows that in its own way
	}()
	return t, stdout, stderr, nil
}

// watch keeps the record up to date until the CLI exits, or must be ended.
func watch(ctx context.Context, t *tree, j *journal, timeout time.Duration) ending {
	saving, stopSaving := context.WithCancel(ctx)
	var saver sync.WaitGroup
	defer saver.Wait()
	defer stopSaving()
	saver.Go(func() { saveChanges(saving, j) })

	deadline := time.After(timeout)
	listWaits := wake.NewBackoff(saveEvery, listProcessesEvery)
	for {
		select {
		case exit := <-t.exited:
			return ending{exit: exit}
		case <-deadline:
			return ending{timedOut: true}
		case <-ctx.Done():
			return ending{cancelled: true}
		case <-time.After(listWaits.Next()):
			j.setProcesses(t.processes())
		}
	}
}

// saveChanges saves the journal after each change, at most once in [saveEvery], until ctx ends.
func saveChanges(ctx context.Context, j *journal) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-j.dirty:
			wake.Retry(ctx, j.save)        // on Windows it fails while the record is being read
			_ = wake.Sleep(ctx, saveEvery) // the loop checks ctx
		}
	}
}
