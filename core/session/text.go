package session

import (
	"fmt"
	"strings"
	"unicode"

	"agentdeck/core/message"
)

// maxPath is the longest path that is shown, in characters.
const maxPath = 4096

// Printable makes text from outside safe to show: one line of at most limit
// characters, with nothing that a terminal obeys or that reorders what follows.
func Printable(text string, limit int) string {
	n := 0
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		n++
		switch {
		case n > limit, unicode.Is(unicode.Bidi_Control, r):
			return -1
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, text))
}

// PrintableLines is [Printable] for text of any length, which keeps its lines, tabs and
// spaces. A lone CR, as a progress bar writes, ends a line too, and so overwrites nothing.
// Any other control is marked and never dropped, since it may be part of what is being judged.
func PrintableLines(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case unicode.IsControl(r) && r != '\n' && r != '\t', unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// PrintablePath is [Printable] for a path. A path is kept and sent as it is, and made safe only where it is shown.
func PrintablePath(path string) string { return Printable(path, maxPath) }

// PrintableJSON returns the same value, with an escape for each character that
// a terminal obeys and that [encoding/json] leaves as it is. data must be compact.
func PrintableJSON(data []byte) string {
	var out strings.Builder
	for _, r := range string(data) {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// PrintableMessage is [Printable] for a message, its arguments and its causes.
func PrintableMessage(m message.Message, limit int) message.Message {
	return m.Clean(func(text string) string { return Printable(text, limit) })
}
