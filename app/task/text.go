package task

import (
	"strings"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
)

// escapes matches the sequences that a terminal obeys: CSI, the strings such as OSC, and the short ones.
var escapes = lazy.Regexp(`(\x1b\[|\x{9b})[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*(\x07|\x1b\\)|\x1b[ -/]*[0-~]`)

const cutMark = "\n[cut short]"

// plain returns about limit bytes of text at most, fit to be printed, and without the colours that programs write.
func plain(text string, limit int) string {
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + cutMark
	}
	if strings.ContainsAny(text, "\x1b\u009b") {
		text = escapes().ReplaceAllString(text, "")
	}
	return session.PrintableLines(text)
}
