package task

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"agentdeck/core/session"
)

const cutMark = "\n[cut short]"

// plain returns about limit bytes of text at most, fit to be printed, and without the colours that programs write.
func plain(text string, limit int) string {
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + cutMark
	}
	return session.PrintableLines(stripEscapes(text))
}

// stripEscapes removes escape sequences. It goes line by line, so that one which is never closed takes no more than its line.
func stripEscapes(text string) string {
	text = strings.ReplaceAll(text, "\u009b", "\x1b[") // the other spelling of CSI, which ansi takes for a character
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.ContainsRune(line, ansi.ESC) {
			lines[i] = ansi.Strip(line)
		}
	}
	return strings.Join(lines, "\n")
}
