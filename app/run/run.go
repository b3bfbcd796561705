// Package run is the process of agentdeck run: the relay. It runs a program on a terminal of its own, passes every byte
// on unchanged, and keeps a picture of the screen, which the coordinator may read and type into.
//
// The program never waits for the coordinator: they share no lock that is held while a message is sent.
package run

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"golang.org/x/term"

	"agentdeck/app/paths"
	"agentdeck/providers/terminal/relay/wire"
)

// Usage and Help describe the command.
const (
	Usage = "run CMD [ARG…]"
	Help  = `Run an agent in this terminal, so that AgentDeck sees its dialogs and can control it.

The agent looks and works as it always does, and keeps working when AgentDeck is not running.
For example: agentdeck run my-agent --some-flag

To have your shell add "agentdeck run" for you, see agentdeck setup.`
)

// The exit codes are a shell's.
const (
	exitUsage     = 2
	exitCannotRun = 126
	exitNotFound  = 127
)

// leaderFlag starts the arguments of the relay's second process, the session leader.
const leaderFlag = "--session-leader"

// By default Go lets 4 MiB of garbage pile up, and keeps caches and threads for every core.
const gcPercent, cores = 25, 1

// Main runs a command line under the relay, and returns its exit code.
// It must be called before this process changes its environment or catches a signal, since the program inherits both.
func Main(args []string) int {
	if len(args) > 0 && args[0] == leaderFlag {
		return leadSession(args[1:])
	}
	if len(args) > 0 && (args[0] == "--help" || args[0] == "-h") {
		fmt.Printf("%s\n\nUsage:\n  agentdeck %s\n", Help, Usage)
		return 0
	}
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		fmt.Fprintln(os.Stderr, "agentdeck: run needs a command: agentdeck", Usage)
		return exitUsage
	}
	path, err := exec.LookPath(args[0])
	if err != nil && !errors.Is(err, exec.ErrDot) { // a shell would run that one
		return cannotRun(args[0], err)
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return runPlainly(path, args)
	}
	child, err := start(path, args)
	if err != nil { // the program matters more than watching it
		return runPlainly(path, args)
	}
	takeName(args[0])
	debug.SetGCPercent(gcPercent)
	runtime.GOMAXPROCS(cores)
	r := newRelay(child)
	if own, err := paths.Find(); err == nil {
		go r.stayConnected(context.Background(), own.Relays(), wire.Hello{TTY: child.tty()})
	}
	return child.relay(r)
}

// takeName gives this process its program's name, so that "pkill agentdeck" ends no agent. Only Linux allows that.
func takeName(program string) {
	comm, err := os.OpenFile("/proc/self/comm", os.O_WRONLY, 0)
	if err != nil {
		return
	}
	defer comm.Close()
	_, _ = comm.WriteString(filepath.Base(program)) // the old name does no other harm
}

// cannotRun says why a program did not start, and returns the exit code for that.
func cannotRun(name string, err error) int {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintf(os.Stderr, "agentdeck: cannot run %q: no such program\n", name)
		return exitNotFound
	}
	fmt.Fprintf(os.Stderr, "agentdeck: cannot run %q: %v\n", name, err)
	return exitCannotRun
}
