package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/providers/cmdline"
)

// Process says which command lines are the CLI.
type Process struct {
	// Names are the program's or script's file names, without an extension.
	Names []string `toml:"names"`
	// Paths match the whole path of a program or script whose name says nothing, such as cli.js.
	Paths []*Pattern `toml:"paths"`
	// Files is for a name that other programs have too. A file of that name, and any script that is run by
	// it, counts only if its real path matches one of these.
	Files []*Pattern `toml:"files"`
	// Generic lists the names that say nothing at all. Whatever is started by one must match Files.
	Generic []string `toml:"generic"`
	// Launched is set if a script with one of the names only starts the program, and so is no session.
	Launched bool `toml:"launched"`
	// Except lists first arguments with which the program is no session, such as "login".
	Except []string `toml:"except"`
	// ExceptFiles matches the real paths of other programs of its name, for a CLI that may itself lie anywhere.
	ExceptFiles []*Pattern `toml:"except_files"`
	// Only lists the first arguments with which it is a session, where any other shows a program of the same name. None is needed.
	Only []string `toml:"only"`
	// Env names the variables, besides the home's, that the provider may read.
	Env []string `toml:"env"`
	// Conversation names the variable in which the CLI gives its commands their conversation's id.
	Conversation string `toml:"conversation"`
	// Marks name the variables that the CLI sets for its commands, which show whose those are once it is no longer above them.
	Marks []string `toml:"marks"`
}

// Match is how surely a command line is the CLI.
type Match int

// A script may be a mere launcher, so a Program below it is the better match.
const (
	NoMatch Match = iota
	Script
	Program
)

// Match judges a command line.
func (p *Process) Match(args []string) Match {
	match, rest := p.Runs(args)
	if len(rest) > 0 && slices.Contains(p.Except, rest[0]) {
		return NoMatch
	}
	return match
}

// Runs judges a command line that need not be a session, and returns the CLI's own arguments.
func (p *Process) Runs(args []string) (match Match, rest []string) {
	script := cmdline.Script(args)
	if script < 0 {
		return NoMatch, nil
	}
	match = Program
	if script > 0 {
		match = Script
	}
	args = args[script:]
	file := filepath.ToSlash(args[0])
	onlyLaunches := match == Script && p.Launched
	byName := slices.Contains(p.Names, cmdline.Name(file)) && !onlyLaunches
	byPath := matchesAny(p.Paths, file)
	if !byName && !byPath {
		return NoMatch, nil
	}
	if len(p.Only) > 0 && len(args) > 1 && !slices.Contains(p.Only, args[1]) {
		return NoMatch, nil
	}
	return match, args[1:]
}

// SharesName reports whether other programs are known to have the CLI's name.
func (p *Process) SharesName() bool { return len(p.Files)+len(p.Only) > 0 }

// IsGeneric reports whether a program's name says nothing of what it is.
func (p *Process) IsGeneric(program string) bool {
	return slices.Contains(p.Generic, cmdline.Name(program))
}

// Owns reports whether a real path, with no links in it, is one at which the CLI is known to be installed.
func (p *Process) Owns(file string) bool {
	file = filepath.ToSlash(file)
	return matchesAny(p.Files, file) || matchesAny(p.Paths, file)
}

// LooksAlike reports whether a process with the CLI's command line is another program. started is what that
// line names, and file the real path of what it runs, or "" if that is unknown.
func (p *Process) LooksAlike(match Match, started, file string) bool {
	switch {
	case matchesAny(p.ExceptFiles, filepath.ToSlash(file)):
		return true
	case len(p.Files) == 0 || p.Owns(file):
		return false
	case p.IsGeneric(started):
		return true
	case match == Script:
		return file != ""
	}
	// A program whose file has another name was given this one on purpose, as by Node's process.title.
	return slices.Contains(p.Names, cmdline.Name(file))
}

// Home says where the CLI keeps its files.
type Home struct {
	// Env is the variable that moves the folder.
	Env string `toml:"env"`
	// Under is the folder's path below the variable's value, if that is not the folder itself.
	Under string `toml:"under"`
	// Default is the folder's path: below the user's home, with or without ~/, or whole.
	Default string `toml:"default"`
}

// Resolve returns the CLI's folder for a process with the given variables, working folder and user's home.
func (h Home) Resolve(env map[string]string, dir, userHome string) string {
	moved := env[h.Env]
	switch {
	case moved == "" && filepath.IsAbs(h.Default):
		return filepath.Clean(h.Default)
	case moved == "":
		return filepath.Join(userHome, strings.TrimPrefix(filepath.ToSlash(h.Default), "~/"))
	case filepath.IsAbs(moved):
		return filepath.Join(moved, h.Under)
	}
	return filepath.Join(dir, moved, h.Under)
}
