package task

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"agentdeck/app/config"
	"agentdeck/app/detach"
	"agentdeck/app/workspace"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/launch"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

const (
	folderPrefix = "task-"
	// namePrefix starts the name of a task that was given none.
	namePrefix = "task-"
	// answerWithin is how long a supervisor may take to start the CLI.
	answerWithin = 25 * time.Second
)

// validName reports whether a name is fit for a folder, a command line and a notice.
func validName(name string) bool {
	for i, r := range name {
		alphanumeric := unicode.In(r, unicode.Letter, unicode.Number)
		allowedInside := unicode.IsMark(r) || strings.ContainsRune("._-", r)
		allowed := alphanumeric || (i > 0 && allowedInside)
		if !allowed {
			return false
		}
	}
	return name != "" && utf8.RuneCountInString(name) <= 40
}

// Start starts a task for a caller whose grants have been checked.
func (r *Runner) Start(ctx context.Context, by session.Caller, spec protocol.TaskSpec) (protocol.TaskInfo, error) {
	settings := r.options.Settings()
	spec.Provider = cmp.Or(spec.Provider, settings.Delegate.Default)
	spec.Mode = cmp.Or(spec.Mode, session.Safe)
	if err := checkSpec(spec, settings.AllowAuto); err != nil {
		return protocol.TaskInfo{}, err
	}
	if err := checkReach(by, spec.Dir, r.options.Deck.Status().Live()); err != nil {
		return protocol.TaskInfo{}, err
	}
	name, replaced, err := r.reserve(spec.Name, settings.Delegate.MaxTasks)
	if err != nil {
		return protocol.TaskInfo{}, err
	}
	defer r.release(name)
	spec.Name = name
	p := plan{folder: filepath.Join(r.options.Dir, fmt.Sprint(folderPrefix, spec.Name, "-", time.Now().UnixNano()))}
	if err := p.prepare(ctx, by, spec, settings); err != nil {
		return protocol.TaskInfo{}, err
	}
	starter, _ := r.options.Deck.Session(cmp.Or(by.Session, spec.For)) // nil unless the caller is a session
	if starter != nil {
		p.Record.Starter = processOf(starter.Key)
		p.Record.Unproven = by.Session == ""
	}
	if replaced != nil { // its notice would be taken for this task's
		r.withdrawNotice(replaced)
	}

	t := &task{folder: p.folder}
	err = p.startSupervisors(func(first record) {
		t.record = first
		r.add(t)
		r.options.Deck.Flush()
	})
	if err != nil {
		_ = os.RemoveAll(p.folder) // or else at the next start
		return protocol.TaskInfo{}, err
	}
	info := r.info(t)
	info.WillRefuse = p.run.Refused
	info.Notice = starter != nil && slices.Contains(starter.Can, session.OpQueue)
	return info, nil
}

func checkSpec(s protocol.TaskSpec, allowAuto bool) error {
	switch {
	case s.Provider == "":
		return message.New("task_needs_provider", "say which CLI does the task with --provider, or name one for all tasks as delegate.default in the config")
	case s.Name != "" && !validName(s.Name):
		return message.New("bad_task_name", `{task:q} cannot name a task; use up to 40 letters, digits and "._-", as in "fix-tests"`, fmt.Sprintf("%.60s", s.Name))
	case strings.TrimSpace(s.Prompt) == "":
		return message.New("task_empty", "the task is empty; say what is to be done")
	case len(s.Prompt) > session.MaxPrompt:
		return message.New("task_too_long", "the task is over 1 MiB; put the text in a file, and mention the file in the task")
	}
	if err := workspace.CheckMode(session.Launch{Mode: s.Mode, Confirmed: s.Confirmed}, allowAuto); err != nil {
		return err
	}
	return workspace.CheckFolder(s.Dir)
}

// plan is all that it takes to start a task.
type plan struct {
	launchRequest
	folder string
	run    launch.Run
}

// prepare fills in the plan from a spec. It checks all that can be checked without starting the task.
func (p *plan) prepare(ctx context.Context, by session.Caller, s protocol.TaskSpec, settings *config.Settings) error {
	timeout := settings.Delegate.Timeout
	if s.Timeout != "" {
		if err := timeout.UnmarshalText([]byte(s.Timeout)); err != nil {
			return message.New("task_bad_timeout", "the timeout {cause}", err)
		}
	}
	recipe, err := recipeFor(ctx, by, s, settings)
	if err != nil {
		return err
	}
	p.run, err = recipe.Headless(ctx, provider.Job{
		Prompt:    s.Prompt,
		Dir:       s.Dir,
		Untrusted: !by.Person,
		Mode:      s.Mode,
		Files:     filepath.Join(p.folder, filesFolder),
		MaxTurns:  s.MaxTurns,
		Tools:     s.Tools,
		Allowed:   settings.Delegate.Allow[recipe.Provider],
	})
	if err != nil {
		return err
	}
	p.run.Env = append(p.run.Env, by.Limit(), folderVariable+"="+p.folder)
	p.launchRequest = launchRequest{Timeout: timeout.Duration, Program: p.run.Program, Args: p.run.Args, Dir: p.run.Dir, Stdin: p.run.Stdin}
	p.Record.TaskInfo = protocol.TaskInfo{Name: s.Name, Provider: recipe.Provider, Dir: s.Dir, Mode: s.Mode, StartedBy: by.String(), Refusals: new(0)}
	p.Record.Person = by.Person
	return nil
}

// startSupervisors starts the guard and the supervisor, and calls list with their first record. The CLI
// gets its task only after that, so whatever it then asks of us is known to be the task's.
func (p *plan) startSupervisors(list func(record)) error {
	cmd, err := supervisorCommand(p.folder)
	if err != nil {
		return message.New("task_supervisor_missing", "cannot find the task's supervisor: {cause}", err)
	}
	if err := p.run.Prepare(); err != nil {
		return message.New("task_not_stored", "cannot save the task: {cause}", err)
	}
	cmd.Dir = p.run.Dir
	cmd.Env = p.run.Env
	cmd.SysProcAttr = detach.Attr()
	requests, answers, err := startPiped(cmd)
	if err != nil {
		return message.New("task_supervisor_not_started", "cannot start the task's supervisor: {cause}", err)
	}
	defer requests.Close()
	defer answers.Close()
	first, err := p.handshake(cmd, requests, answers)
	if err != nil {
		_ = cmd.Process.Kill() // whatever was started then ends too
		return err
	}
	list(first)
	return nil
}

// handshake sends the request to the guard that cmd has started, and returns the task's first record.
func (p *plan) handshake(cmd *exec.Cmd, requests, answers *os.File) (record, error) {
	guard, err := proc.KeyOf(cmd.Process.Pid)
	go cmd.Wait() //nolint:errcheck // the record tells how it went
	if err != nil {
		return record{}, err
	}
	p.Record.Guard = processOf(guard)
	if err := p.send(requests, answers); err != nil {
		return record{}, err
	}
	return readRecord(p.folder)
}

// send returns once the supervisor has started the CLI, or has said why not.
func (req launchRequest) send(requests, answers *os.File) error {
	deadline := time.Now().Add(answerWithin)
	_ = requests.SetWriteDeadline(deadline) // Windows has no deadlines on pipes
	_ = answers.SetReadDeadline(deadline)
	_ = json.NewEncoder(requests).Encode(req) // the answer, or the lack of one, says more
	var failure string
	if err := json.NewDecoder(answers).Decode(&failure); err != nil {
		return message.New("task_supervisor_silent", "the task's supervisor does not answer: {cause}", err)
	}
	if failure != "" {
		return errors.New(failure)
	}
	return nil
}

// startPiped starts cmd, and returns its input and output. Unlike those of exec, they stay open when it has ended.
func startPiped(cmd *exec.Cmd) (input, output *os.File, _ error) {
	stdin, input, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer stdin.Close()
	output, stdout, err := os.Pipe()
	if err != nil {
		input.Close()
		return nil, nil, err
	}
	defer stdout.Close()
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	if err := cmd.Start(); err != nil {
		input.Close()
		output.Close()
		return nil, nil, err
	}
	return input, output, nil
}

// reserve holds a name, and a place among the running tasks, until [Runner.release]. If no name
// is wanted, it chooses one. It also returns the finished task that had the name, if there is one.
func (r *Runner) reserve(wanted string, most int) (name string, old *task, _ error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	busy := slices.Clone(r.starting)
	for _, t := range r.tasks {
		if !t.over && !slices.Contains(busy, t.Name) {
			busy = append(busy, t.Name)
		}
	}
	name = cmp.Or(wanted, r.nextName())
	old = r.named(name)
	switch {
	case slices.Contains(busy, name):
		return "", nil, message.New("task_name_running", "the name {task} is in use by a running task; choose another, or stop that one", name)
	case old != nil && old.unread():
		return "", nil, message.New("task_name_unread", "the name {task} is in use by a task whose result is unread; choose another, or run agentdeck delegate result {task}", name)
	case len(busy) >= most:
		return "", nil, message.New("too_many_tasks", "too many tasks at once: delegate.max_tasks is {limit}; wait for one, or stop one", most)
	}
	r.starting = append(r.starting, name)
	return name, old, nil
}

func (r *Runner) release(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.starting = slices.DeleteFunc(r.starting, func(other string) bool { return other == name })
}

// nextName returns task-N, with N above that of any task so named. It needs the lock.
func (r *Runner) nextName() string {
	names := slices.Clone(r.starting)
	for _, t := range r.tasks {
		names = append(names, t.Name)
	}
	var highest uint64
	for _, name := range names {
		digits, numbered := strings.CutPrefix(name, namePrefix)
		n, err := strconv.ParseUint(digits, 10, 32)
		if numbered && err == nil {
			highest = max(highest, n)
		}
	}
	return fmt.Sprint(namePrefix, highest+1)
}
