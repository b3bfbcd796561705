//go:build !windows

package workspace

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"agentdeck/core/quote"
	"agentdeck/core/session"
	"agentdeck/providers/marker"
)

// runAsJob runs the function cli as a foreground job, so that Ctrl-Z stops it as it would in any shell. While
// it is stopped, the script reads commands. It calls itself, since bash leaves any loop when a job stops.
const runAsJob = `
finish() {
	[ "$1" -gt 128 ] || leave "$1"
	case $(kill -l "$1" 2>/dev/null) in
	*TSTP | *STOP | *TTIN | *TTOU) ;;
	*) leave "$1" ;;
	esac
	its_modes=$(stty -g)
	stty "$own_modes"
	printf '\n%s is suspended. Type fg to go back to it.\n' "$agentdeck_name"
	while printf '$ ' && IFS= read -r line; do
		case $line in
		fg | 'fg '* | % | %1) break ;;
		esac
		command eval "$line"
	done
	stty "$its_modes"
	fg %1 >/dev/null
	finish $?
}
own_modes=$(stty -g)
trap : INT QUIT
set -m
(cli)
finish $?
`

// scriptFile is a named pipe, since the script has a profile's variables, which must not reach the disk.
const scriptFile = "script"

// writeScript returns the command that runs the script, which waits for [launchScript.offerScript].
func (t launchScript) writeScript() ([]string, error) {
	argv := inLoginShell(`eval "$(command -p cat `+quote.POSIX(t.path(scriptFile))+`)"`, marker.ScriptArgument(t.mode))
	if limit, ok := t.env[session.LimitVariable]; ok { // on the script too, where no wrapper can clean it away
		argv = slices.Concat([]string{"/usr/bin/env", session.LimitVariable + "=" + limit}, argv)
	}
	return argv, syscall.Mkfifo(t.path(scriptFile), 0o600)
}

// offerScript hands the script over, if the login shell waits for it by now.
func (t launchScript) offerScript() {
	feed(t.path(scriptFile), "{\n"+t.text()+"}\n") // in braces, no part of it runs unless all has arrived
}

// abandonScript lets a shell end that waits for the script in a folder, which an earlier run never gave it.
func abandonScript(folder string) { feed(filepath.Join(folder, scriptFile), "") }

// feed writes to a named pipe and removes it, if it has a reader.
func feed(path, text string) {
	fd, err := syscall.Open(path, syscall.O_WRONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	_ = syscall.SetNonblock(fd, false) // it is open
	pipe := os.NewFile(uintptr(fd), path)
	defer pipe.Close()
	_ = os.Remove(path)           // or else with its folder
	_, _ = pipe.WriteString(text) // the script then never starts, and that is reported
}

// text returns the script. It stays as the CLI's parent, to report the exit status.
// The command's variables are set for the CLI alone, so that what the person runs beside it stays theirs.
func (t launchScript) text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "unset AGENTDECK_RUN\nagentdeck_name=%s\n", quote.POSIX(t.name))
	fmt.Fprintf(&b, "leave() { { echo \"$1\" >%s; echo >%s$$; } 2>/dev/null; linger; exit; }\n",
		quote.POSIX(t.path(exitFile)), quote.POSIX(t.exitedPath()))
	// The window stays until its last lines have been read. The folder is gone by then, as it is once the CLI has shown a state.
	fmt.Fprintf(&b, "linger() { n=%d; while [ $((n -= 1)) -ge 0 ] && [ -e %s ]; do command -p sleep 0.1; done 2>/dev/null; }\n",
		lingerFor/(100*time.Millisecond), quote.POSIX(t.path(exitFile)))
	fmt.Fprintf(&b, "echo $$ >%s\ncd %s || leave %s\n%s", quote.POSIX(t.path(pidFile)), quote.POSIX(t.dir), noFolder, keepPath())
	b.WriteString("variables() {\n")
	for _, name := range slices.Sorted(maps.Keys(t.env)) {
		if t.env[name] == "" {
			fmt.Fprintln(&b, "unset", quote.POSIX(name))
		} else {
			fmt.Fprintln(&b, "export", quote.POSIX(name+"="+t.env[name]))
		}
	}
	b.WriteString("}\n")
	fmt.Fprintf(&b, "(variables; command -v %s >/dev/null) || leave %s\n", quote.POSIX(t.argv[0]), noProgram)
	fmt.Fprintf(&b, "cli() { variables; exec %s; }\n", quote.POSIX(t.argv...))
	b.WriteString(runAsJob)
	return b.String()
}
