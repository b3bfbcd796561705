package emulator

import (
	"bytes"
	"os/exec"
)

// shellLine starts a script that gets words as its arguments, and quotes each for the shell.
const shellLine = `on run argv
	set theLine to "exec"
	repeat with theWord in argv
		set theLine to theLine & " " & quoted form of (theWord as text)
	end repeat
`

const inTerminalApp = shellLine + `	tell application "Terminal"
		do script theLine
		activate
	end tell
end run`

const inITerm = shellLine + `	tell application id "com.googlecode.iterm2"
		tell current session of (create window with default profile) to write text theLine
		activate
	end tell
end run`

// macApps has, in order of preference, each terminal's bundle id and the words that go before a command.
var macApps = []struct {
	id    string
	words []string
}{
	{id: "com.googlecode.iterm2", words: []string{"osascript", "-e", inITerm, "--"}},
	{id: "com.mitchellh.ghostty", words: []string{"open", "-n", "-b", "com.mitchellh.ghostty", "--args", "-e"}},
	{id: "com.github.wez.wezterm", words: []string{"open", "-n", "-b", "com.github.wez.wezterm", "--args", "start", "--"}},
	{id: "net.kovidgoyal.kitty", words: []string{"open", "-n", "-b", "net.kovidgoyal.kitty", "--args"}},
	{id: "org.alacritty", words: []string{"open", "-n", "-b", "org.alacritty", "--args", "-e"}},
}

// macOpener takes a terminal that is running for the one that the person uses, and otherwise Apple's.
func macOpener() []string {
	for _, app := range macApps {
		serial, _ := exec.Command("lsappinfo", "find", "bundleid="+app.id).Output() // a failure finds none
		if bytes.Contains(serial, []byte("ASN:")) {
			return app.words
		}
	}
	return []string{"osascript", "-e", inTerminalApp, "--"}
}
