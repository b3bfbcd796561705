package session

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"agentdeck/core/lazy"
)

// MaxPrompt is the longest prompt, in bytes.
const MaxPrompt = 1 << 20

// lineEnds has the line breaks of every system and word processor.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\f", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

// colours matches what styles a program's output: a colour, the erasure and the reset that go with one, and the ends of a link.
var colours = lazy.Regexp(`\x1b\[[\d;:]*[mK]|\x1b\(B|\x1b\]8;[^\a\x1b\n]*(\a|\x1b\\)`)

// CleanPrompt returns text with plain line ends, no colours and no space around it. It
// refuses other control characters, with which text could act as keys in a terminal.
func CleanPrompt(text string) (string, error) {
	if len(text) > MaxPrompt {
		return "", errors.New("the prompt is over 1 MiB; put it in a file, and name the file")
	}
	if !utf8.ValidString(text) {
		return "", errors.New("the prompt is not UTF-8 text")
	}
	text = colours().ReplaceAllString(strings.TrimPrefix(text, "\ufeff"), "")
	text = strings.TrimSpace(lineEnds.Replace(text))
	for _, r := range text {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return "", fmt.Errorf("the prompt holds the control character %U; remove it", r)
		}
	}
	if Visible(text) == "" {
		return "", errors.New("the prompt is empty")
	}
	return text, nil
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
		if shapes(r, base) {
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

// shapes reports whether the invisible r belongs to the word or emoji that base is a part of.
func shapes(r, base rune) bool {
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
