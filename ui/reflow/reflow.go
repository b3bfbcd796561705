// Package reflow lays text out in rows of a given width, in a terminal's cells, and cuts none of it off.
package reflow

import (
	"iter"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

func cells(text string) int { return ansi.StringWidth(text) }

// Wrap breaks unstyled text at spaces, or within a word that fills a row. [ansi.Wrap] would also break a flag at its dashes.
func Wrap(text string, width int) (rows []string) {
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

// Fit lays a pane's screen out for another width. It takes out padding and the
// middle of borders, and wraps what is still too long: no word is ever cut off.
func Fit(screen string, width int) (rows []string) {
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
		return Wrap(line, width)
	}
	for _, row := range Wrap(text, room) {
		rows = append(rows, left+row+strings.Repeat(" ", max(0, room-cells(row)))+right)
	}
	return rows
}

// squeeze shortens a line's longest runs of spaces or border, as little as is needed and possible.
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
		filler := r == ' ' || r >= '─' && r <= '▟'
		if filler && i-start >= length {
			at = start
			length = i - start + 1
		}
	}
	return at, length
}

// lines splits text, with a space for each tab, whose width cannot be measured.
func lines(text string) iter.Seq[string] {
	return strings.SplitSeq(strings.ReplaceAll(text, "\t", " "), "\n")
}

// RowOf returns the row of [Fit] at which a line of the screen, from 0, starts.
func RowOf(screen string, line, width int) int {
	all := strings.Split(screen, "\n")
	return len(Fit(strings.Join(all[:max(0, min(line, len(all)))], "\n"), width))
}
