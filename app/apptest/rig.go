// Package apptest is the rig of every test that runs the whole program. To the throwaway
// home, tmux and mock model of [providertest.Rig] it adds AgentDeck's commands, daemon and status.
package apptest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/providers/providertest"
)

// Rig runs one AgentDeck in a throwaway home.
type Rig struct {
	*providertest.Rig
}

// New makes a rig, which ends all that it started when the test ends.
func New(t testing.TB, program string) *Rig {
	t.Helper()
	r := &Rig{Rig: providertest.New(t)}
	r.Program = program
	return r
}

// Setenv sets a variable for all that the rig starts from now on.
func (r *Rig) Setenv(name, value string) { r.Env = append(r.Env, name+"="+value) }

// Need skips the test unless the programs are installed. In CI a skip is a failure.
func (r *Rig) Need(programs ...string) {
	r.T.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			r.T.Skip("needs " + program)
		}
	}
}

// Configure saves the config in one step, keeping the Bridge off the port that a real AgentDeck uses.
func (r *Rig) Configure(config string) {
	r.T.Helper()
	r.Write("config.new", []byte(config+"\n[bridge]\nport = 0\n"))
	dir := filepath.Join(r.Home, ".config/agentdeck")
	r.Must(os.MkdirAll(dir, 0o700))
	r.Must(os.Rename(filepath.Join(r.Home, "config.new"), filepath.Join(dir, "config.toml")))
}

// StatePath returns the path of a file in AgentDeck's state folder.
func (r *Rig) StatePath(name string) string {
	return filepath.Join(r.Home, ".local/state/agentdeck", name)
}

// Try runs a command of AgentDeck to its end.
func (r *Rig) Try(args ...string) (stdout, stderr string, err error) {
	return r.try(r.Program, args)
}

func (r *Rig) try(program string, args []string) (stdout, stderr string, err error) {
	var out, complaint bytes.Buffer
	cmd := r.Command(program, args...)
	cmd.Stdout = &out
	cmd.Stderr = &complaint
	err = cmd.Run()
	return out.String(), complaint.String(), err
}

// Run returns what a command of AgentDeck prints. Failure, or a word on stderr, fails the test.
func (r *Rig) Run(args ...string) string {
	r.T.Helper()
	return r.output(r.Program, args)
}

// RunProgram is [Rig.Run] for any program, with the output's surrounding space trimmed.
func (r *Rig) RunProgram(program string, args ...string) string {
	r.T.Helper()
	return strings.TrimSpace(r.output(program, args))
}

func (r *Rig) output(program string, args []string) string {
	r.T.Helper()
	out, complaint, err := r.try(program, args)
	if err != nil || complaint != "" {
		r.T.Fatalf("%s %s: %v: %s", filepath.Base(program), strings.Join(args, " "), err, complaint)
	}
	return out
}

// Refused checks that a command of AgentDeck fails with one line that holds want.
func (r *Rig) Refused(want string, args ...string) {
	r.T.Helper()
	_, complaint, err := r.Try(args...)
	if err == nil || !strings.Contains(complaint, want) || strings.Count(complaint, "\n") != 1 {
		r.T.Errorf("agentdeck %s: %v: %q; want one line with %q", args, err, complaint, want)
	}
}
