// Package self knows this program's version, and finds its own file, which an upgrade may move, replace or delete while it runs.
package self

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"agentdeck/providers/samefile"
)

// image is how Linux names the running program, even once its file is gone.
const image = "/proc/self/exe"

var errGone = errors.New("this AgentDeck's file is gone, as after an upgrade; restart it")

// Command returns a command that runs this program. On Linux that is
// always this very version, and elsewhere its successor once its file is gone.
func Command(args ...string) (*exec.Cmd, error) {
	own, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if runtime.GOOS == "linux" {
		cmd := exec.Command(own, args...)
		if !samefile.Paths(own, image) {
			cmd.Path = image
		}
		return cmd, nil
	}
	if _, err := os.Stat(own); err == nil {
		return exec.Command(own, args...), nil
	}
	successor, err := Path()
	if err != nil {
		return nil, err
	}
	return exec.Command(successor, args...), nil
}

// Path returns the path by which to start AgentDeck later. A link to this program is preferred, since it outlasts upgrades.
func Path() (string, error) {
	own, err := os.Executable()
	if err != nil {
		return "", err
	}
	_, err = os.Stat(own)
	gone := err != nil
	for _, name := range []string{"agentdeck", os.Args[0]} {
		link, err := exec.LookPath(name)
		if err == nil && (gone || samefile.Paths(link, own)) {
			return filepath.Abs(link)
		}
	}
	if gone {
		return "", errGone
	}
	return own, nil
}

// Hook returns the path by which to run report and run later: see [HookBeside].
func Hook() (string, error) {
	program, err := Path()
	return HookBeside(program), err
}

// HookBeside returns the agentdeck-hook in the folder of program, or with none there, program itself, which has the same commands.
// If program is a link, the hook must be beside the link, since an upgrade may remove the folder that this points to.
func HookBeside(program string) string {
	if !filepath.IsAbs(program) {
		return program
	}
	hook, err := exec.LookPath(filepath.Join(filepath.Dir(program), "agentdeck-hook")) // which adds .exe
	if err != nil {
		return program
	}
	return hook
}
