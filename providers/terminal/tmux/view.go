package tmux

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"agentdeck/core/lazy"
)

// View is a pane at one moment, read so that keys may follow. It holds conversation text.
type View struct {
	Capture
	// Solid is the screen with a space in place of each faint byte, as of a placeholder.
	Solid string
	// Ground has a number for each byte of the screen, which is the same where their backgrounds are.
	Ground []byte
	TTY    string
	// Synchronized is set if keys would reach other panes too, and Deaf if they would reach none.
	Synchronized, Deaf bool

	pane, stance string
}

// stance is what must be as it was for a key to be sent, besides the screen's foot.
const stance = "#{pane_id} #{pane_pid} #{pane_dead} #{pane_synchronized} #{cursor_x} #{cursor_y} #{cursor_flag}"

// View reads one pane.
func (s Server) View(ctx context.Context, pane string) (View, error) {
	if p, ok := s.psmux(); ok {
		return p.view(ctx, pane)
	}
	f := newFormat("#{pane_title}", "#{pane_tty}", "#{pane_synchronized}", "#{pane_input_off}", stance)
	out, err := s.run(ctx, "display-message", "-p", "-t", pane, f.String(), ";", "capture-pane", "-e", "-p", "-t", pane)
	if err != nil {
		return View{}, err
	}
	rows, err := f.parse(out)
	if err != nil || len(rows) != 1 {
		return View{}, fmt.Errorf("tmux at %s cannot show pane %s", s.Socket, pane)
	}
	row := rows[0]
	v := View{TTY: row[1], Synchronized: row[2] == "1", Deaf: row[3] == "1", pane: pane, stance: row[4]}
	v.Title = row[0]
	v.Screen, v.Solid, v.Ground = unstyle(strings.TrimPrefix(row[5], "\n"))
	return v, nil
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
