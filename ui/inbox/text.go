package inbox

import (
	"fmt"
	"iter"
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

// wrap breaks unstyled text at spaces, or within a word that fills a row. [ansi.Wrap] would also break a flag at its dashes.
func wrap(text string, width int) (rows []string) {
	for line := range lines(text) {
		for cells(line) > width {
			end := len(ansi.Truncate(line, width, ""))
			if end == 0 {
				break
			}
			if space := strings.LastIndexByte(line[:end+1], ' '); space > 0 {
				end = space
			}
			rows = append(rows, line[:end])
			line = strings.TrimLeft(line[end:], " ")
		}
		rows = append(rows, line)
	}
	return rows
}

// fit lays a pane's screen out for another width. It takes out padding and the
// middle of borders, and wraps what is still too long: no word is ever cut off.
func fit(screen string, width int) (rows []string) {
	for line := range lines(screen) {
		line = strings.TrimRight(line, " ")
		if line == "" && (len(rows) == 0 || rows[len(rows)-1] == "") {
			continue
		}
		rows = append(rows, fold(squeeze(line, width), width)...)
	}
	return rows
}

// fold wraps a line inside its indent and the sides of its frame.
func fold(line string, width int) (rows []string) {
	const sides = " │┃"
	text := strings.TrimLeft(line, sides)
	left := line[:len(line)-len(text)]
	text = strings.TrimRight(text, sides)
	right := line[len(left)+len(text):]
	if right != "" {
		right = " " + strings.TrimLeft(right, " ")
	}
	room := width - cells(left) - cells(right)
	if cells(line) <= width || room < width/2 {
		return wrap(line, width)
	}
	for _, row := range wrap(text, room) {
		rows = append(rows, left+fill(row, room)+right)
	}
	return rows
}

// squeeze shortens a line's longest runs of spaces or border, as allRows as is needed and possible.
func squeeze(line string, width int) string {
	const shortest = 3
	for over := cells(line) - width; over > 0; {
		runes := []rune(line)
		at, n := longestRun(runes)
		if n <= shortest {
			break
		}
		n = min(over, n-shortest)
		line = string(runes[:at]) + string(runes[at+n:])
		over -= n
	}
	return line
}

func longestRun(runes []rune) (at, length int) {
	start := 0
	for i, r := range runes {
		if r != runes[start] {
			start = i
		}
		if filler := r == ' ' || r >= '─' && r <= '▟'; filler && i-start >= length {
			at = start
			length = i - start + 1
		}
	}
	return at, length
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

// lines splits text, with a space for each tab, whose width cannot be measured.
func lines(text string) iter.Seq[string] {
	return strings.SplitSeq(strings.ReplaceAll(text, "\t", " "), "\n")
}
