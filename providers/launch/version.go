package launch

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/installed"
	"agentdeck/providers/rules"
)

// Program returns the whole path of the recipe's program, as its PATH has it. A relative path starts from dir.
func (r Recipe) Program(dir string) (string, error) {
	name := r.Command[0]
	folders := filepath.SplitList(r.Environment()["PATH"])
	switch {
	case filepath.IsAbs(name):
		folders = []string{""}
	case filepath.Base(name) != name:
		folders = []string{dir}
	}
	for _, folder := range folders {
		path, err := exec.LookPath(filepath.Join(folder, name))
		if err == nil && filepath.IsAbs(path) {
			return path, nil
		}
	}
	return "", message.New("program_not_on_path", "{program} is not installed, or not on your PATH", name)
}

// withVersion returns the recipe with its Version, where the rule makes a mode depend on
// that. Its command then has the program's whole path, so that the one that answered is started.
func (r Recipe) withVersion(ctx context.Context, rule *rules.Launch, mode session.Mode, dir string) (Recipe, error) {
	proven := rule.Proven(r.cli.Provider.Rules().Tested)
	decidesSafe := mode != session.Auto && rule.Safe.Ignorable() && len(proven) > 0
	needed := decidesSafe || len(rule.Major) > 0
	if !needed || r.Version != "" {
		return r, nil
	}
	program, err := r.Program(dir)
	if err != nil {
		return r, err
	}
	r.Command = slices.Concat([]string{program}, r.Command[1:])
	r.Version = installed.Version(ctx, dir, r.Environ(), slices.Concat(r.Command, []string{"--version"})...)
	return r, context.Cause(ctx)
}

// checkProven refuses SAFE where the CLI could ignore it without a word, unless it was proved on this major version.
// A CLI rejects a flag that it does not know, so one that names no version may still be given a file by a flag.
func (r Recipe) checkProven(rule *rules.Launch) error {
	if !rule.Safe.Ignorable() && len(rule.Major) == 0 {
		return nil
	}
	proven := rule.Proven(r.cli.Provider.Rules().Tested)
	switch {
	case slices.Contains(proven, rules.MajorOf(r.Version)):
		return nil
	case r.Version != "" && len(proven) > 0:
		return message.New("safe_unproved_version",
			"SAFE was proved on major version {proved} of {cli}, and {program} {version} may ignore it; update AgentDeck or the rule file, or use a proved version",
			strings.Join(proven, " and "), r.cli.Label, r.cli.Label, r.Version)
	case !rule.Safe.SetsVariables():
		return nil
	case len(proven) == 0:
		return message.New("safe_needs_tested_version",
			"SAFE for {cli} depends on a variable, which another version may ignore; set tested in its rule file to a version on which you saw it ask, and run agentdeck config apply",
			r.cli.Label)
	}
	return message.New("no_version",
		"{program} --version gave no version, so SAFE may not hold for {cli}; run that yourself to see why",
		filepath.Base(r.Command[0]), r.cli.Label)
}
