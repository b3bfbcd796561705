package workspace

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// agentCommand is a command to run in the login shell.
type agentCommand struct {
	name, dir         string
	provider, profile string
	mode              session.Mode
	argv              []string
	env               map[string]string // an empty value unsets
}

// launchScript is a script that runs an agent's command, in a private folder where it also writes
// its pid and exit status. So none of a command's text is ever parsed by tmux or the login shell.
type launchScript struct {
	agentCommand
	folder string
}

// The files of a launchScript, and what the script writes in place of an exit status.
const (
	pidFile   = "pid"
	exitFile  = "exit"
	noFolder  = "folder"
	noProgram = "program"
)

func (t launchScript) path(name string) string { return filepath.Join(t.folder, name) }

// exitedPath, with the script's pid added, is the file that it leaves beside its folder, which may be gone by then.
func (t launchScript) exitedPath() string { return filepath.Join(filepath.Dir(t.folder), exitedPrefix) }

// read returns a file that the script writes, and whether it is written whole.
func (t launchScript) read(name string) (text string, whole bool) {
	data, _ := os.ReadFile(t.path(name)) // missing until then
	return strings.TrimSpace(string(data)), strings.HasSuffix(string(data), "\n")
}

// failure returns why the CLI is not running, if the script has said so.
func (t launchScript) failure() error {
	status, ended := t.read(exitFile)
	switch {
	case !ended:
		return nil
	case status == noFolder:
		return message.New("folder_not_entered", "cannot enter the folder {folder}", t.dir)
	case status == noProgram:
		return notInstalled(t.argv[0])
	default:
		return message.New(message.ExitedAtOnce, "{starter} exited at once, with status {status}; run it yourself to see more", t.name, status)
	}
}

// exitCode returns the CLI's exit status, if it ran and has exited other than by a signal, as from Close.
func (t launchScript) exitCode() (code int, exited bool) {
	const firstSignal = 128 // a shell adds this to a signal's number
	status, ended := t.read(exitFile)
	code, err := strconv.Atoi(status)
	return code, ended && err == nil && code < firstSignal
}

// remove deletes the files of a script that ran as pid, and whose agent failed to start.
func (t launchScript) remove(pid int) {
	_ = os.Remove(t.exitedPath() + strconv.Itoa(pid)) // there may be none
	_ = os.RemoveAll(t.folder)                        // what stays is removed at the next start
}
