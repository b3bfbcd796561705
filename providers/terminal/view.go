package terminal

import (
	"bytes"
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"agentdeck/core/lazy"
	"agentdeck/core/session"
)

// Capture is what a pane shows. It holds conversation text.
type Capture struct {
	Title, Screen string
	// Size, such as "80x24", is empty if it is not known.
	Size   string
	Status Status
}

// Status is what a program last said of itself by OSC 7501. The zero value is nothing.
type Status struct {
	States session.StateSet
	// Program is the name that it gave itself, if any.
	Program string
	Since   time.Time
}

// View is a pane at one moment, read so that keys may follow. It holds conversation text.
type View struct {
	Capture
	// Solid is the screen with a space in place of each faint byte, as of a placeholder.
	Solid string
	// Backgrounds has a number for each byte of the screen, which is the same where their backgrounds are.
	Backgrounds []byte
	Pane, TTY   string
	// Synchronized is set if keys would reach other panes too, and InputOff if they would reach none.
	Synchronized, InputOff bool
	// Stamp is whatever else the server needs to tell later that the pane has not changed, such as the cursor's place.
	Stamp string
}

// NewView returns the view of a pane whose screen has SGR sequences in it, as from capture-pane -e.
func NewView(pane, title, styled string) View {
	v := View{Capture: Capture{Title: title}, Pane: pane}
	v.Screen, v.Solid, v.Backgrounds = unstyle(styled)
	return v
}

// token is a style, a link, a switch of character sets, or a character.
var token = lazy.Regexp(`\x1b\[([\d;:]*)m|\x1b\][^\x1b]*\x1b\\|[\x0e\x0f]|(?s:(.))`)

// unstyle returns a styled capture's text, as it is and with its faint parts blank, and its backgrounds.
// No line ends in a space, and the screen ends with its last character.
func unstyle(styled string) (screen, solid string, ground []byte) {
	grounds := map[string]byte{}
	var text, kept []byte
	var now, last style
	trim := func(blank string) {
		for len(text) > 0 && strings.IndexByte(blank, text[len(text)-1]) >= 0 {
			text, kept, ground = text[:len(text)-1], kept[:len(kept)-1], ground[:len(ground)-1]
		}
	}
	for _, m := range token().FindAllStringSubmatch(styled, -1) {
		char := m[2]
		switch {
		case strings.HasPrefix(m[0], "\x1b["):
			now = now.with(m[1])
			continue
		case char == "\n":
			trim(" ")
			last = style{}
			text, kept, ground = append(text, char...), append(kept, char...), append(ground, 0)
			continue
		case now.faint && last.reverse: // a cursor that is drawn over a placeholder's first letter
			_, size := utf8.DecodeLastRune(text)
			copy(kept[len(kept)-size:], "    ")
		}
		if _, known := grounds[now.ground]; !known {
			grounds[now.ground] = byte(len(grounds))
		}
		text, ground = append(text, char...), append(ground, bytes.Repeat([]byte{grounds[now.ground]}, len(char))...)
		if now.faint {
			char = strings.Repeat(" ", len(char))
		}
		kept, last = append(kept, char...), now
	}
	trim(" \n")
	return string(text), string(kept), ground
}

type style struct {
	faint, reverse bool
	ground         string // the parameters that set the background
}

// parameter matches one of an SGR sequence, or all that set a colour, whose numbers are no attributes.
var parameter = lazy.Regexp(`[345]8;(5;\d+|2;\d+;\d+;\d+)|[\d:]+`)

// with applies the parameters of an SGR sequence. tmux turns attributes off only by resetting all.
func (s style) with(parameters string) style {
	for _, p := range parameter().FindAllString(cmp.Or(parameters, "0"), -1) {
		switch {
		case p == "0":
			s = style{}
		case p == "2":
			s.faint = true
		case p == "7":
			s.reverse = true
		case p == "49":
			s.ground = ""
		case len(p) > 1 && p[0] == '4' && p[1] != ':', len(p) == 3 && strings.HasPrefix(p, "10"):
			s.ground = p
		}
	}
	return s
}
