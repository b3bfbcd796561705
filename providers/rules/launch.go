package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The placeholders in a launch rule's arguments.
const (
	// IDMark stands for the id of the conversation to resume.
	IDMark = "{id}"
	// FilesMark stands for the folder of the files that the provider brings to a launch.
	FilesMark = "{files}"
)

// Launch says how to start a CLI. Without one, it is only watched.
type Launch struct {
	// Command is the program, and any arguments that come first.
	Command []string `toml:"command" json:"command"`
	// Resume is the arguments that reopen a conversation.
	Resume []string `toml:"resume" json:"resume,omitempty"`
	// Safe makes the CLI ask before it acts, and Auto makes it not ask. A mode that is left out is refused.
	Safe *Mode `toml:"safe" json:"safe,omitempty"`
	Auto *Mode `toml:"auto" json:"auto,omitempty"`
	// Unasked lists the flags that overrule Safe, so that a command with one is refused in that mode.
	Unasked []string `toml:"unasked" json:"unasked,omitempty"`
	// Settings is for a CLI whose own settings can turn its asking off, and which has no flag to overrule them.
	Settings *Settings `toml:"settings" json:"settings,omitempty"`
	// Major has the modes of other major versions than the tested one, by their numbers.
	Major map[string]Modes `toml:"major" json:"major,omitempty"`
	// Tested repeats the version of a user's file where Safe depends on it, so that it is approved with the rest.
	Tested string `toml:"-" json:"tested,omitempty"`
}

// Settings says how to tell from a CLI's JSON files that it will ask.
type Settings struct {
	// Files are in the CLI's own folder, and FolderFiles in the working folder or one above it.
	Files       []string `toml:"files" json:"files,omitempty"`
	FolderFiles []string `toml:"folder_files" json:"folder_files,omitempty"`
	// Asks has, for each key, the values with which it asks. A key that is not set passes.
	Asks map[string][]string `toml:"asks" json:"asks,omitempty"`
}

// Modes is how one major version of a CLI is put in each mode.
type Modes struct {
	Safe *Mode `toml:"safe" json:"safe,omitempty"`
	Auto *Mode `toml:"auto" json:"auto,omitempty"`
}

// Mode is what puts a CLI in one mode.
type Mode struct {
	Args []string          `toml:"args" json:"args,omitempty"`
	Env  map[string]string `toml:"env" json:"env,omitempty"`
	// JSON has variables that hold an object, and what to merge into the user's value of each.
	JSON map[string]string `toml:"json" json:"json,omitempty"`
}

// SetsVariables reports whether the mode rests on the CLI's environment.
func (m *Mode) SetsVariables() bool {
	return m != nil && len(m.Env)+len(m.JSON) > 0
}

// Ignorable reports whether the mode rests on a variable or a file, which a CLI can ignore without a word.
func (m *Mode) Ignorable() bool {
	isPath := func(arg string) bool { return strings.ContainsAny(arg, `/\`) }
	return m.SetsVariables() || m != nil && slices.ContainsFunc(m.Args, isPath)
}

// MajorOf returns the first number of a version, as in "2" for "v2.2.5".
func MajorOf(version string) string {
	major, _, _ := strings.Cut(strings.TrimPrefix(version, "v"), ".")
	return major
}

// Proven lists the major versions on which SAFE was seen to hold. tested is the built-in CLI's version, if any.
func (l *Launch) Proven(tested string) []string {
	majors := slices.Sorted(maps.Keys(l.Major))
	own := MajorOf(cmp.Or(l.Tested, tested))
	if own != "" {
		return append([]string{own}, majors...)
	}
	return majors
}

// ModesOf returns the modes of a version.
func (l *Launch) ModesOf(version string) Modes {
	if modes, ok := l.Major[MajorOf(version)]; ok {
		return modes
	}
	return Modes{Safe: l.Safe, Auto: l.Auto}
}

func (l *Launch) check() error {
	switch {
	case l == nil:
		return nil
	case len(l.Command) == 0 || l.Command[0] == "":
		return errors.New(`launch.command must name the program, as in ["robo"]`)
	case l.Safe == nil:
		return errors.New("launch.safe must say what makes the CLI ask first; write safe = {} if it does so anyway")
	case l.Resume != nil && !slices.ContainsFunc(l.Resume, func(arg string) bool { return strings.Contains(arg, IDMark) }):
		return errors.New("launch.resume must hold " + IDMark)
	}
	for major, modes := range l.Major {
		_, err := strconv.Atoi(major)
		if err != nil || modes.Safe == nil {
			return fmt.Errorf("launch.major.%s must be named by a number, and have a safe of its own", major)
		}
	}
	return nil
}
