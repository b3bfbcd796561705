// Package emulator opens a terminal window.
package emulator

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"agentdeck/core/message"
)

// ErrNoDesktop means that there is nowhere to open a window, as over ssh.
var ErrNoDesktop = message.New("no_desktop_for_terminal", "there is no desktop to open a terminal on")

// known has, in order of preference, each emulator and what it wants before a command.
var known = [][]string{
	{"xdg-terminal-exec"}, {"x-terminal-emulator", "-e"}, {"ptyxis", "--"}, {"gnome-terminal", "--"}, {"konsole", "-e"},
	{"xfce4-terminal", "-x"}, {"ghostty", "-e"}, {"kitty"}, {"wezterm", "start", "--"}, {"alacritty", "-e"}, {"foot"}, {"xterm", "-e"},
}

// inTerminalApp gets the words as arguments, and quotes each for the shell.
const inTerminalApp = `on run argv
	set theLine to "exec"
	repeat with theWord in argv
		set theLine to theLine & " " & quoted form of (theWord as text)
	end repeat
	tell application "Terminal"
		do script theLine
		activate
	end tell
end run`

// Open runs a program and its arguments in a new terminal window, which outlives
// AgentDeck. The variable TERMINAL names the emulator to use.
func Open(command ...string) error {
	words, err := opener(runtime.GOOS)
	if err != nil {
		return err
	}
	cmd := exec.Command(words[0], slices.Concat(words[1:], command)...)
	// The window is not inside the tmux or the terminal that AgentDeck was started from.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return name == "TMUX" || name == "TMUX_PANE" || name == "WINDOWID"
	})
	detach(cmd)
	if err := cmd.Start(); err != nil {
		return message.New("terminal_not_opened", "cannot open a terminal: {cause}", err)
	}
	go func() { _ = cmd.Wait() }() // the person ends it
	return nil
}

// opener returns the words that go before a command.
func opener(system string) ([]string, error) {
	chosen := os.Getenv("TERMINAL")
	switch {
	case system == "darwin" && chosen == "":
		return []string{"osascript", "-e", inTerminalApp, "--"}, nil
	case system == "windows" && chosen == "":
		return []string{"conhost.exe"}, nil
	case system != "darwin" && system != "windows" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "":
		return nil, ErrNoDesktop
	case chosen != "":
		if i := slices.IndexFunc(known, func(k []string) bool { return k[0] == filepath.Base(chosen) }); i >= 0 {
			return append([]string{chosen}, known[i][1:]...), nil
		}
		return []string{chosen, "-e"}, nil
	}
	for _, words := range known {
		if _, err := exec.LookPath(words[0]); err == nil {
			return words, nil
		}
	}
	return nil, message.New("no_emulator", "found no terminal emulator; set TERMINAL to yours")
}
