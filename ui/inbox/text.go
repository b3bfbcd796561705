package inbox

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// style is the parameters of an SGR sequence. Colours are the terminal's own eight, so that they suit its theme.
type style string

const (
	plain   style = "0"
	bold    style = "1"
	faint   style = "2"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	cyan    style = "36"
	keycap  style = "1;7"
	pointer style = "1;36"
)

func (s style) on(text string) string {
	if text == "" {
		return ""
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}

func cells(text string) int { return ansi.StringWidth(text) }

func cut(text string, width int) string { return ansi.Truncate(text, max(0, width), "…") }

// fill cuts or pads text to the width.
func fill(text string, width int) string {
	text = cut(text, width)
	return text + strings.Repeat(" ", max(0, width-cells(text)))
}

// spread puts left and right at the ends of a row. If they do not both fit, right goes.
func spread(left, right string, width int) string {
	if cells(left)+2+cells(right) > width {
		return cut(left, width)
	}
	return fill(left, width-cells(right)) + right
}

// age is as in "12m".
func age(since time.Time) string {
	d := max(0, time.Since(since))
	switch {
	case since.IsZero():
		return ""
	case d < time.Minute:
		return fmt.Sprintf("%ds", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	default:
		return fmt.Sprintf("%dh", d/time.Hour)
	}
}
