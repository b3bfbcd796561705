// Package cmdline reads command lines: which program or script one runs, and whether that is a shell.
package cmdline

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Every hook links this package, so it uses no regular expression.
var (
	shells = []string{"sh", "bash", "dash", "ash", "zsh", "ksh", "csh", "tcsh", "fish", "pwsh", "nu", "cmd", "powershell"}
	// startupOptions are those with a value by which editors and terminals set a shell up.
	startupOptions = []string{"--init-file", "--rcfile", "--init-command", "--execute", "-o"}
	interpreters   = []string{"node", "nodejs", "bun", "deno", "ruby", "perl", "sh", "bash", "dash", "zsh"}
	extensions     = []string{".exe", ".js", ".mjs", ".cjs", ".py", ".sh"}
)

const letters = "abcdefghijklmnopqrstuvwxyz"

// Program returns the name of the program, with no folder and no ".exe".
func Program(args []string) string {
	if len(args) == 0 {
		return ""
	}
	name := filepath.Base(args[0])
	if strings.EqualFold(filepath.Ext(name), ".exe") { // Windows spells one name in any case
		return strings.TrimSuffix(strings.ToLower(name), ".exe")
	}
	return name
}

// IsShell reports whether the program is a shell.
func IsShell(args []string) bool {
	return slices.Contains(shells, strings.TrimPrefix(Program(args), "-"))
}

// IsInlineFlag reports whether a shell takes the argument after this one for its script, as with -c.
func IsInlineFlag(arg string) bool {
	return takesCode(arg) || arg == "-Command" || strings.EqualFold(arg, "/c")
}

// IsOperand reports whether an argument is no option.
func IsOperand(arg string) bool {
	isSwitch := len(arg) == 2 && arg[0] == '/' && strings.Contains(letters, strings.ToLower(arg[1:])) // as cmd has them
	return !strings.HasPrefix(arg, "-") && !isSwitch
}

// IsInteractiveShell reports whether the program is a shell that reads its commands from a person.
func IsInteractiveShell(args []string) bool {
	if !IsShell(args) {
		return false
	}
	for i := 1; i < len(args); i++ {
		arg := args[i]
		switch {
		case strings.EqualFold(arg, "-NoExit"), strings.EqualFold(arg, "/k"): // whatever follows only comes first
			return true
		case slices.Contains(startupOptions, arg):
			i++
		case IsOperand(arg):
			return false
		}
	}
	return true
}

func isInterpreter(name string) bool {
	unversioned := strings.TrimRight(name, "0123456789.")
	return slices.Contains(interpreters, name) || unversioned == "python" || unversioned == "Python"
}

// takesCode reports whether the argument after this one is code, and no file, as after -c or -lc.
func takesCode(arg string) bool {
	flags, isFlag := strings.CutPrefix(arg, "-")
	return isFlag && strings.HasSuffix(flags, "c") && strings.Trim(flags, letters) == ""
}

// Script returns the index of the word that names what runs: 0 for a program,
// that of the script after an interpreter, and -1 if there is neither.
func Script(args []string) int {
	if len(args) == 0 {
		return -1
	}
	if !isInterpreter(Name(args[0])) {
		return 0
	}
	for i := 1; i < len(args); i++ {
		if takesCode(args[i]) {
			return -1
		}
		if !strings.HasPrefix(args[i], "-") {
			return i
		}
	}
	return -1
}

// Name strips the folder, the extension and Nix's ".name-wrapped" from the path of a program or a script.
func Name(file string) string {
	name := path.Base(filepath.ToSlash(file))
	if ext := path.Ext(name); slices.Contains(extensions, ext) {
		name = strings.TrimSuffix(name, ext)
	}
	if inner, ok := strings.CutSuffix(name, "-wrapped"); ok {
		return strings.TrimPrefix(inner, ".")
	}
	return name
}
