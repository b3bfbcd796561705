// Package git makes, reads, merges and removes a repository's linked worktrees. It runs no hook and signs
// nothing. Only a merge writes the user's checkout, or the index of a worktree that exists.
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

	"agentdeck/app/detach"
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
	// detached keeps git out of reach of the signals that end this process.
	detached bool
}

// with returns a runner that also has these variables.
func (r runner) with(env ...string) runner {
	r.env = slices.Concat(r.env, env)
	return r
}

// fixedConfig overrides the user's config in every run: no hook file, monitor or maintenance runs, and output has one form.
var fixedConfig = []string{
	"core.hooksPath=" + os.DevNull, "core.fsmonitor=", "core.ignoreStat=false", "core.quotePath=false",
	"core.safecrlf=false", "core.splitIndex=false", "maintenance.auto=false", "gc.auto=0",
}

// run returns git's output, without its last line break. It does so even if git fails.
func (r runner) run(ctx context.Context, args ...string) (string, error) {
	var settings []string
	for _, setting := range slices.Concat(r.config, fixedConfig) {
		settings = append(settings, "-c", setting)
	}
	var stderr bytes.Buffer
	cmd := Command(ctx, r.dir, "git", append(settings, args...)...)
	cmd.Env = slices.Concat(cmd.Env, []string{"GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=0", "LC_ALL=C"}, r.env)
	if r.detached {
		cmd.SysProcAttr = detach.Attr()
	}
	cmd.Stdin = strings.NewReader(r.input)
	cmd.Stderr = &stderr
	printed, err := cmd.Output()
	out := strings.TrimSuffix(string(printed), "\n")
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return out, nil
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return "", message.New("no_git", "git is not installed, or not on your PATH")
	}
	said := strings.Join(strings.Fields(stderr.String()), " ")
	return out, message.New("git_failed", "git {command}: {detail}", args[0], cmp.Or(said, err.Error()))
}

// write runs a command that takes git's locks. It runs to its end even if this
// process is interrupted or killed, so that it leaves no lock and nothing half done.
func (r runner) write(ctx context.Context, args ...string) error {
	r.detached = true
	_, err := r.run(context.WithoutCancel(ctx), args...)
	return err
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

// branch returns the branch that is checked out, or nothing if HEAD is detached.
func (r runner) branch(ctx context.Context) string {
	ref, _ := r.run(ctx, "symbolic-ref", "--quiet", "HEAD") // it fails if HEAD is detached
	return strings.TrimPrefix(ref, heads)
}
