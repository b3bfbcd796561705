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

// Open runs a program and its arguments in a new terminal window, which outlives
// AgentDeck. The variable TERMINAL names the emulator to use.
func Open(command ...string) error {
	words, err := opener(runtime.GOOS)
	if err != nil {
		return err
	}
	// The window is not inside the tmux or the terminal that AgentDeck was started from.
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return name == "TMUX" || name == "TMUX_PANE" || name == "WINDOWID" || name == "PSMUX_SESSION"
	})
	if err := start(slices.Concat(words, command), env); err != nil {
		return message.New("terminal_not_opened", "cannot open a terminal: {cause}", err)
	}
	return nil
}

// opener returns the words that go before a command.
func opener(system string) ([]string, error) {
	chosen := os.Getenv("TERMINAL")
	switch {
	case !hasDesktop(system):
		return nil, ErrNoDesktop
	case chosen != "":
		return wordsFor(chosen), nil
	case system == "darwin":
		return macOpener(), nil
	case system == "windows":
		return nil, nil // a new console opens in the terminal that the person has chosen
	}
	for _, words := range known {
		if _, err := exec.LookPath(words[0]); err == nil {
			return words, nil
		}
	}
	return nil, message.New("no_emulator", "found no terminal emulator; set TERMINAL to yours")
}

func hasDesktop(system string) bool {
	if system == "darwin" || system == "windows" {
		return os.Getenv("SSH_CONNECTION") == ""
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// wordsFor returns an emulator's program, and what it wants before a command.
func wordsFor(program string) []string {
	for _, words := range known {
		if words[0] == filepath.Base(program) {
			return append([]string{program}, words[1:]...)
		}
	}
	return []string{program, "-e"}
}
