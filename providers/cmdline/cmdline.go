// Package cmdline reads command lines: which program or script one runs, and whether that is a shell.
package cmdline

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/core/lazy"
)

var (
	shell      = lazy.Regexp(`^-?((ba|da|a|z|k|c|tc|fi|pw)?sh|nu|cmd|powershell)$`)
	inlineFlag = lazy.Regexp(`^(-[a-z]*c|-Command|/[cC])$`)
	option     = lazy.Regexp(`^(-.*|/[a-zA-Z])$`)
	// startupOption matches the options with a value by which editors and terminals set a shell up.
	startupOption = lazy.Regexp(`^(--init-file|--rcfile|--init-command|--execute|-o)$`)
)

// Program returns the name of the program, with no folder and no ".exe".
func Program(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return strings.TrimSuffix(filepath.Base(args[0]), ".exe")
}

// IsShell reports whether the program is a shell.
func IsShell(args []string) bool { return shell().MatchString(Program(args)) }

// IsInlineFlag reports whether a shell takes the argument after this one for its script, as with -c.
func IsInlineFlag(arg string) bool { return inlineFlag().MatchString(arg) }

// IsOperand reports whether an argument is no option.
func IsOperand(arg string) bool { return !option().MatchString(arg) }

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
		case startupOption().MatchString(arg):
			i++
		case IsOperand(arg):
			return false
		}
	}
	return true
}

var (
	interpreter = lazy.Regexp(`^(node(js)?|bun|deno|[Pp]ython[\d.]*|ruby|perl|(ba|da|z)?sh)$`)
	// inlineCode matches the flags after which an interpreter's argument is code, and no file.
	inlineCode = lazy.Regexp(`^-[a-z]*c$`)
	extensions = []string{".exe", ".js", ".mjs", ".cjs", ".py", ".sh"}
)

// Script returns the index of the word that names what runs: 0 for a program,
// that of the script after an interpreter, and -1 if there is neither.
func Script(args []string) int {
	if len(args) == 0 {
		return -1
	}
	if !interpreter().MatchString(Name(args[0])) {
		return 0
	}
	for i := 1; i < len(args); i++ {
		if inlineCode().MatchString(args[i]) {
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
