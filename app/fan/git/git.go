// Package git makes, reads and removes a repository's linked worktrees. It runs no hook, signs
// nothing, and writes neither the user's checkout nor the index of a worktree that exists.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"agentdeck/core/message"
)

// Redirections names the variables with which git, wherever it is run, would work on another repository.
func Redirections() []string {
	return []string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_IMPLICIT_WORK_TREE", "GIT_NAMESPACE", "GIT_PREFIX",
	}
}

// Command returns a command that runs in dir, with none of the [Redirections].
func Command(ctx context.Context, dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(Redirections(), name)
	})
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it can tidy up
	cmd.WaitDelay = 2 * time.Second                                       // what it starts may keep its pipes
	return cmd
}

// runner says where and how git is run.
type runner struct {
	dir    string
	env    []string
	config []string
	input  string
}

// with returns a runner that also has these variables.
func (r runner) with(env ...string) runner {
	r.env = slices.Concat(r.env, env)
	return r
}

// fixedConfig overrides the user's config in every run: no hook or monitor runs, and output has one form.
var fixedConfig = []string{
	"core.hooksPath=" + os.DevNull, "core.fsmonitor=", "core.ignoreStat=false", "core.quotePath=false",
	"core.safecrlf=false", "core.splitIndex=false",
}

// run returns git's output, without its last line break.
func (r runner) run(ctx context.Context, args ...string) (string, error) {
	var settings []string
	for _, setting := range slices.Concat(r.config, fixedConfig) {
		settings = append(settings, "-c", setting)
	}
	var stderr bytes.Buffer
	cmd := Command(ctx, r.dir, "git", append(settings, args...)...)
	cmd.Env = slices.Concat(cmd.Env, []string{"GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=0", "LC_ALL=C"}, r.env)
	cmd.Stdin = strings.NewReader(r.input)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return strings.TrimSuffix(string(out), "\n"), nil
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return "", message.New("no_git", "git is not installed, or not on your PATH")
	}
	said := strings.Join(strings.Fields(stderr.String()), " ")
	return "", message.New("git_failed", "git {command}: {detail}", args[0], cmp.Or(said, err.Error()))
}

// list runs a command that ends each item of its output with NUL, and returns the items.
func (r runner) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.run(ctx, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// resolve returns the id of the object that a name stands for, or "".
func (r runner) resolve(ctx context.Context, name string) string {
	object, _ := r.run(ctx, "rev-parse", "--quiet", "--verify", name) // it fails if there is none
	return object
}
