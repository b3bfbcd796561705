package launch

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"agentdeck/core/lazy"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/marker"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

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
	// Refused has those of the job's tools that SAFE will refuse.
	Refused []string

	folder string
	files  map[string][]byte
}

// Headless returns how to run a job, or why it cannot be run as asked. It writes no file.
func (r Recipe) Headless(ctx context.Context, job provider.Job) (Run, error) {
	h, ok := r.cli.Provider.(provider.Headless)
	if !ok {
		return Run{}, message.New("no_headless_mode", "{provider} has no headless mode that AgentDeck knows; use another provider", r.Provider)
	}
	if err := checkLimits(job); err != nil {
		return Run{}, err
	}
	program := r.Command[0]
	relative := !filepath.IsAbs(program) && filepath.Base(program) != program
	if job.Untrusted && relative {
		return Run{}, message.New("task_program_relative",
			"{program} would be looked for in the task's folder; for an agent's task, the config must give its absolute path", program)
	}
	// A task's mode comes from the provider's code, so no rule file can vouch for it.
	r, err := r.check(ctx, r.cli.Provider.Rules().Launch, job.Mode, job.Dir)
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

func (r Recipe) run(job provider.Job, how provider.Invocation) (Run, error) {
	merged, err := r.mergeJSON(how.JSON, job.Files)
	if err != nil {
		return Run{}, err
	}
	run := Run{
		Program: r.Command[0],
		Args:    slices.Concat(r.Command[1:], how.Args),
		Dir:     cmp.Or(how.Dir, job.Dir),
		Stdin:   how.Stdin,
		Refused: how.Refused,
		folder:  job.Files,
		files:   how.Files,
	}
	run.Env = slices.Concat(r.Environ(), how.Env, []string{marker.ProfileVariable + "=" + r.Profile, "PWD=" + run.Dir})
	for name, value := range merged {
		run.Env = append(run.Env, name+"="+value)
	}
	return run, nil
}

// toolName has nothing that cmd.exe obeys, which on Windows reads the arguments of a CLI that npm installed.
var toolName = lazy.Regexp(`^[\pL\pN_*][\pL\pN_*.:/()-]*$`)

// checkLimits checks what any agent may have chosen.
func checkLimits(job provider.Job) error {
	if job.MaxTurns < 0 {
		return message.New("bad_max_turns", "--max-turns must be 1 or more")
	}
	for _, tool := range job.Tools {
		if !toolName().MatchString(tool) {
			return message.New("bad_tool_name", "{tool:q} is not the name of a tool", tool)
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
