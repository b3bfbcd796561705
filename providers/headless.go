package providers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

type (
	// Job is a task for a headless CLI.
	Job = provider.Job
	// Event is a step of a task. Its text is as the agent wrote it, escape sequences and all.
	Event = provider.Event
)

// MaxRecord is the length of the longest line of a task's output that is read.
const MaxRecord = 16 << 20

// Run is how to start a job.
type Run struct {
	// Program is a name to look for in the PATH of Env, or a path.
	Program string
	Args    []string
	// Env is the whole environment, as NAME=value. Of two entries with one name, the later counts.
	Env []string
	// Dir is the folder to start in.
	Dir   string
	Stdin string

	folder string
	files  map[string][]byte
}

// Headless returns how to run a job, or why it cannot be run as asked. It writes no file.
func (r Recipe) Headless(ctx context.Context, job Job) (Run, error) {
	h, ok := r.cli.provider.(provider.Headless)
	if !ok {
		return Run{}, fmt.Errorf("%s has no headless mode that AgentDeck knows; use another provider", r.Provider)
	}
	if err := checkLimits(job); err != nil {
		return Run{}, err
	}
	if program := r.Command[0]; job.Untrusted && !filepath.IsAbs(program) && filepath.Base(program) != program {
		return Run{}, fmt.Errorf("%s would be looked for in the task's folder; for an agent's task, the config must give its whole path", program)
	}
	// A task's mode comes from the provider's code, so no rule file can vouch for it.
	r, err := r.check(ctx, r.cli.provider.Rules().Launch, job.Mode, job.Dir)
	if err != nil {
		return Run{}, err
	}
	job.Provider = r.Provider
	job.Major = rules.MajorOf(r.Version)
	job.Env = r.Environment()
	if job.Mode == session.Auto {
		job.Allowed = nil
	}
	how, err := h.Invoke(job)
	if err != nil {
		return Run{}, err
	}
	return r.run(job, how)
}

func (r Recipe) run(job Job, how provider.Invocation) (Run, error) {
	merged, err := r.mergeJSON(how.JSON, job.Files)
	if err != nil {
		return Run{}, err
	}
	run := Run{
		Program: r.Command[0],
		Args:    slices.Concat(r.Command[1:], how.Args),
		Dir:     job.Dir,
		Stdin:   how.Stdin,
		folder:  job.Files,
		files:   how.Files,
	}
	if how.Outside {
		run.Dir = job.Files
	}
	run.Env = slices.Concat(r.Environ(), how.Env, []string{profileVariable + "=" + r.Profile, "PWD=" + run.Dir})
	for name, value := range merged {
		run.Env = append(run.Env, name+"="+value)
	}
	return run, nil
}

// toolName has nothing that cmd.exe obeys, which on Windows reads the arguments of a CLI that npm installed.
var toolName = lazy.Regexp(`^[\pL\pN_*][\pL\pN_*.:/()-]*$`)

// checkLimits checks what any agent may have chosen.
func checkLimits(job Job) error {
	if job.MaxTurns < 0 {
		return errors.New("--max-turns must be 1 or more")
	}
	for _, tool := range job.Tools {
		if !toolName().MatchString(tool) {
			return fmt.Errorf("%q is not the name of a tool", tool)
		}
	}
	return nil
}

// Prepare writes the files that the arguments name. It must be called before the program starts.
func (r Run) Prepare() error {
	if err := os.MkdirAll(r.folder, 0o700); err != nil {
		return err
	}
	return writeFiles(r.folder, r.files)
}

// Stream reads the standard output of one headless run. It is for one goroutine at a time.
type Stream struct {
	decoder provider.Decoder // nil for a CLI with no headless mode
	home    rules.Home
	work    provider.Work
	skipped int
	// filed is what the CLI's own files last said.
	filed session.Facts
	calls provider.Calls
}

// Stream returns a reader for the output of a CLI that works in dir.
func (c *Catalog) Stream(name, dir string) *Stream {
	k := c.named(name)
	s := &Stream{home: k.Home, work: provider.Work{Dir: dir}}
	if h, ok := k.provider.(provider.Headless); ok {
		s.decoder = h.Decoder()
	}
	return s
}

// Read takes a line, which it does not keep, and returns what it tells of. One that is cut,
// huge or no JSON is skipped, and so is one on which the CLI's package panics.
func (s *Stream) Read(line []byte) (events []Event) {
	if s.decoder == nil || len(line) > MaxRecord || !gjson.ValidBytes(line) {
		s.skipped++
		return nil
	}
	err := provider.Recover(func() error {
		s.decoder.Decode(gjson.ParseBytes(line), &s.work)
		return nil
	})
	if err != nil {
		s.skipped++
	}
	events, s.work.Events = s.work.Events, nil
	return events
}

// Recount catches up with the CLI's own files, for the numbers that its output lacks.
// Nothing else in a stream does I/O. getenv reads the variables that the CLI has.
func (s *Stream) Recount(ctx context.Context, getenv func(name string) string) {
	a, ok := s.decoder.(provider.Accountant)
	if !ok {
		return
	}
	user := cmp.Or(getenv("HOME"), getenv("USERPROFILE"))
	home := s.home.Resolve(map[string]string{s.home.Env: getenv(s.home.Env)}, s.work.Dir, user)
	err := provider.Recover(func() error {
		site := provider.Site{Home: home, UserHome: user, Getenv: getenv}
		s.filed = a.Account(ctx, site, s.work.Dir)
		if reader, ok := s.decoder.(provider.CallReader); ok {
			s.calls = reader.ReadCalls(ctx, site)
		}
		return nil
	})
	if err != nil {
		s.filed = session.Facts{} // the old numbers would stand still, and so be wrong
	}
}

// Facts returns the numbers so far. Output and files may each lag or leave a part out, so the fuller count is taken.
func (s *Stream) Facts() session.Facts {
	const maxModel = 80
	w, filed := &s.work, &s.filed
	f := session.Facts{Model: session.Printable(cmp.Or(filed.Model, w.Model), maxModel), Changes: w.Edits.Changes(), Skipped: s.skipped}
	if f.Tokens = filed.Tokens; w.Tokens.Input > cmp.Or(filed.Tokens, &session.Tokens{}).Input {
		f.Tokens = new(w.Tokens)
	}
	if cost := max(w.Cost, *cmp.Or(filed.CostUSD, new(0.0))); cost > 0 {
		f.CostUSD = &cost
	}
	if filed.Changes != nil && (f.Changes == nil || filed.Changes.Files >= f.Changes.Files) {
		f.Changes = filed.Changes
	}
	return f
}

// Tool returns the name of the tool that is running, or "".
func (s *Stream) Tool() string { return cmp.Or(s.work.Tool(), s.calls.Running) }

// Outcome is how a task went. Its texts are as the agent or its API wrote them.
type Outcome struct {
	// Answer is the last that the agent said.
	Answer string
	// Why is set if it failed.
	Why string
	// Refusals counts the tool calls that would have needed approval.
	Refusals int
	// Turns counts the model's replies, and is zero if the CLI does not tell them apart.
	Turns int
}

// Outcome judges a run by its output and its exit status. Success needs the word of both.
func (s *Stream) Outcome(exit int) Outcome {
	w := &s.work
	o := Outcome{Answer: w.Answer, Why: w.Failure, Refusals: w.Refusals + s.calls.Refused, Turns: w.Turns}
	switch {
	case o.Why != "":
	case exit != 0:
		o.Why = fmt.Sprintf("the CLI exited with status %d", exit)
	case !w.Ended:
		o.Why = "the CLI ended without a result"
	}
	return o
}
