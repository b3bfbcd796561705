package terminal

import (
	"bytes"
	"image/color"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// unstyle returns a styled capture's text: as it is, with its faint parts blank, and with its grey parts blank too.
// No line ends in a space, and the screen ends with its last character.
func unstyle(styled string) plainText {
	text := plainText{numbers: map[color.Color]byte{}}
	var current style
	for styled != "" {
		var token string
		token, styled = cutToken(styled)
		switch {
		case ansi.HasCsiPrefix(token) && strings.HasSuffix(token, "m"):
			current = current.with(token)
		case token[0] == ansi.ESC, token[0] == ansi.SO, token[0] == ansi.SI: // a link, or a switch of character sets
		case token == "\n":
			text.endLine()
		default:
			text.add(token, current)
		}
	}
	text.trimEnd(" \n")
	return text
}

// cutToken takes one character or escape sequence from the start of styled.
func cutToken(styled string) (token, rest string) {
	if strings.HasPrefix(styled, "\x1b]") {
		// The decoder would end a link at the byte 0x9C, which is also a part of many characters in UTF-8.
		if link, rest, ok := strings.Cut(styled, "\x1b\\"); ok {
			return link, rest
		}
	}
	_, _, size, _ := ansi.DecodeSequence(styled, ansi.NormalState, nil)
	size = max(size, 1)
	return styled[:size], styled[size:]
}

// plainText is a capture without its styles. Its slices have the same length.
type plainText struct {
	screen, solid, vivid, backgrounds []byte
	// numbers has the number of each background so far.
	numbers map[color.Color]byte
	// cursorSize is the size in bytes of the last character if that was drawn in reverse, and otherwise zero.
	cursorSize int
	// markedSize is the same for one that was underlined, or alone given a background, which are other ways to draw a cursor.
	markedSize int
	// followsPlain is set if the last character had no background.
	followsPlain bool
}

func (t *plainText) add(char string, s style) {
	t.screen = append(t.screen, char...)
	t.solid = append(t.solid, char...)
	if s.faint {
		// A cursor is drawn over a placeholder's first letter, which is then not faint.
		size := t.cursorSize + len(char)
		copy(t.solid[len(t.solid)-size:], strings.Repeat(" ", size))
	}
	t.vivid = append(t.vivid, char...)
	if s.faint || s.isGrey() {
		size := max(t.cursorSize, t.markedSize) + len(char)
		copy(t.vivid[len(t.vivid)-size:], strings.Repeat(" ", size))
	}
	t.cursorSize = 0
	t.markedSize = 0
	if s.underline || s.background != nil && t.followsPlain {
		t.markedSize = len(char)
	}
	t.followsPlain = s.background == nil
	if s.reverse {
		t.cursorSize = len(char)
	}
	number, known := t.numbers[s.background]
	if !known {
		number = byte(len(t.numbers))
		t.numbers[s.background] = number
	}
	t.backgrounds = append(t.backgrounds, bytes.Repeat([]byte{number}, len(char))...)
}

func (t *plainText) endLine() {
	t.trimEnd(" ")
	t.screen = append(t.screen, '\n')
	t.solid = append(t.solid, '\n')
	t.vivid = append(t.vivid, '\n')
	t.backgrounds = append(t.backgrounds, 0)
	t.cursorSize = 0
	t.markedSize = 0
}

func (t *plainText) trimEnd(blanks string) {
	size := len(bytes.TrimRight(t.screen, blanks))
	t.screen = t.screen[:size]
	t.solid = t.solid[:size]
	t.vivid = t.vivid[:size]
	t.backgrounds = t.backgrounds[:size]
}

type style struct {
	faint, reverse, underline bool
	foreground, background    color.Color // nil is the terminal's own
}

// isGrey reports whether the text has hardly any hue, and is far from both black and white.
func (s style) isGrey() bool {
	if s.foreground == nil {
		return false
	}
	const level = 0x101 // one of 255
	r, g, b, _ := s.foreground.RGBA()
	darkest, lightest := min(r, g, b), max(r, g, b)
	return lightest-darkest <= 40*level && darkest >= 80*level && lightest <= 180*level
}

// with applies an SGR sequence.
func (s style) with(sequence string) style {
	parser := ansi.GetParser()
	defer ansi.PutParser(parser)
	parser.Parse([]byte(sequence))
	params := parser.Params()
	if len(params) == 0 {
		return style{}
	}
	for len(params) > 0 {
		var used int
		s, used = s.withFirst(params)
		params = params[min(used, len(params)):]
	}
	return s
}

// withFirst applies the attribute that params start with, and returns how many of them that is.
func (s style) withFirst(params ansi.Params) (next style, used int) {
	code := params[0].Param(0)
	switch code {
	case ansi.AttrReset:
		s = style{}
	case ansi.AttrFaint:
		s.faint = true
	case ansi.AttrReverse:
		s.reverse = true
	case ansi.AttrUnderline, ansi.AttrNoUnderline:
		s.underline = code == ansi.AttrUnderline
	default:
		s, used = s.withColor(code, params)
	}
	used = max(used, 1)
	for used < len(params) && params[used-1].HasMore() { // as the 3 in 4:3, a curly underline
		used++
	}
	return s, used
}

// withColor applies an attribute that may be a colour, and returns how many params that is if it has several.
func (s style) withColor(code int, params ansi.Params) (next style, used int) {
	switch {
	case code == ansi.AttrDefaultBackgroundColor:
		s.background = nil
	case code == ansi.AttrExtendedBackgroundColor:
		used = ansi.ReadStyleColor(params, &s.background)
	case isBasicBackground(code):
		s.background = ansi.BasicColor(code)
	case code == ansi.AttrExtendedForegroundColor:
		used = ansi.ReadStyleColor(params, &s.foreground)
	case code == ansi.AttrBrightBlackForegroundColor:
		s.foreground = ansi.BrightBlack
	case code == ansi.AttrDefaultForegroundColor, isBasicBackground(code + basicBackgroundOffset): // no other basic colour is grey
		s.foreground = nil
	case code == ansi.AttrExtendedUnderlineColor:
		used = ansi.ReadStyleColor(params, new(color.Color))
	}
	return s, used
}

const basicBackgroundOffset = ansi.AttrBlackBackgroundColor - ansi.AttrBlackForegroundColor

func isBasicBackground(code int) bool {
	plain := ansi.AttrBlackBackgroundColor <= code && code <= ansi.AttrWhiteBackgroundColor
	bright := ansi.AttrBrightBlackBackgroundColor <= code && code <= ansi.AttrBrightWhiteBackgroundColor
	return plain || bright
}
