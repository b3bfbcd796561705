package provider

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"agentdeck/core/message"
)

// FolderFiles returns the regular files that match patterns, from the job's folder and from each
// above it. It leaves out the home folder, whose settings are the user's own.
func (j Job) FolderFiles(patterns ...string) []string {
	home, _ := os.Stat(cmp.Or(j.Env["HOME"], j.Env["USERPROFILE"])) // nil is the same as no file
	dir, err := filepath.EvalSymlinks(j.Dir)
	if err != nil {
		dir = j.Dir
	}
	var paths []string
	for {
		info, err := os.Stat(dir)
		if err == nil && !os.SameFile(info, home) {
			paths = append(paths, filesIn(dir, patterns)...)
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return paths
		}
		dir = parent
	}
}

// CheckNoDenyRules refuses an agent's job if denies matches one of its [Job.FolderFiles].
// It is for a CLI that cannot be given a folder's deny rules without the rest of that folder's settings.
func (j Job) CheckNoDenyRules(denies *regexp.Regexp, patterns ...string) error {
	if !j.Untrusted {
		return nil
	}
	for _, path := range j.FolderFiles(patterns...) {
		text, _ := os.ReadFile(path) // the CLI could not read it either
		if denies.Match(text) {
			return message.New("task_loses_deny_rules", "{path} has deny rules, which an agent's task of {provider} would run without; move them to the user's own settings, or ask the person to start it",
				path, j.Provider)
		}
	}
	return nil
}

// filesIn returns the regular files that match patterns from a folder. Reading any other could block.
func filesIn(folder string, patterns []string) []string {
	var paths []string
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(folder), pattern) // the patterns are ours
		for _, name := range names {
			path := filepath.Join(folder, name)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
