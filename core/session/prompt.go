package session

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"agentdeck/core/bom"
	"agentdeck/core/message"
)

// MaxPrompt is the longest prompt, in bytes.
const MaxPrompt = 1 << 20

// lineEnds has the line breaks of every system and word processor.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\f", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

// CleanPrompt returns text with plain line ends, no colours and no space around it. It
// refuses other control characters, with which text could act as keys in a terminal.
func CleanPrompt(text string) (string, error) {
	if len(text) > MaxPrompt {
		return "", message.New("prompt_too_long", "the prompt is over 1 MiB; put the text in a file, and mention the file in the prompt")
	}
	if !utf8.ValidString(text) {
		return "", message.New("prompt_not_text", "the prompt is not UTF-8 text")
	}
	text = withoutStyles(bom.Trim(text))
	text = strings.TrimSpace(lineEnds.Replace(text))
	for _, r := range text {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return "", message.New("prompt_has_control", "the prompt holds the control character {character}; remove it", fmt.Sprintf("%U", r))
		}
	}
	if Visible(text) == "" {
		return "", message.New("prompt_empty", "the prompt is empty")
	}
	return text, nil
}

// withoutStyles drops the escape sequences that only style a program's output.
// [ansi.Strip] would drop all others too, and those must be refused, not hidden.
func withoutStyles(text string) string {
	var kept strings.Builder
	for {
		start := strings.IndexByte(text, ansi.ESC)
		if start < 0 {
			return kept.String() + text
		}
		sequence, _, length, _ := ansi.DecodeSequence(text[start:], ansi.NormalState, nil)
		if !isStyle(sequence) {
			return kept.String() + text
		}
		kept.WriteString(text[:start])
		text = text[start+length:]
	}
}

// isStyle reports whether an escape sequence is a colour, the erasure or the reset that goes with one, or an end of a link.
func isStyle(sequence string) bool {
	if parameters, isCSI := strings.CutPrefix(sequence, "\x1b["); isCSI {
		command := strings.TrimLeft(parameters, "0123456789;:")
		return command == "m" || command == "K"
	}
	if strings.HasPrefix(sequence, "\x1b]8;") {
		terminated := strings.HasSuffix(sequence, "\a") || strings.HasSuffix(sequence, "\x1b\\")
		return terminated && !strings.Contains(sequence, "\n")
	}
	return sequence == "\x1b(B"
}

// Visible returns text without the characters that show nothing, such as direction marks and
// zero-width spaces, and with no space around it. Those that shape a word or an emoji stay.
func Visible(text string) string {
	var base rune // the last character that shows
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if !invisible(r) {
			base = r
			return r
		}
		if joinsWord(r, base) {
			return r
		}
		return -1
	}, text))
}

// invisible reports whether r has Unicode's property Default_Ignorable_Code_Point.
func invisible(r rune) bool {
	return r > unicode.MaxASCII && !unicode.Is(unicode.Prepended_Concatenation_Mark, r) &&
		unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// joinsWord reports whether the invisible r belongs to the word or emoji that base is a part of.
func joinsWord(r, base rune) bool {
	const blackFlag, firstTag, lastTag = '\U0001F3F4', '\U000E0020', '\U000E007F' // these spell a region's flag
	switch {
	case r == '\ufe0e', r == '\ufe0f':
		// These only ask for a symbol in colour or not. CLIs and terminals differ over its width, which leaves stray letters on screen.
		return false
	case r >= firstTag && r <= lastTag:
		return base == blackFlag
	case base <= unicode.MaxASCII, unicode.IsSpace(base), unicode.Is(unicode.Latin, base):
		return false
	}
	return unicode.In(r, unicode.Join_Control, unicode.Variation_Selector)
}
