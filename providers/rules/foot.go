package rules

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// footLines is how far up a dialog is looked for, and footerLines how many lines may lie below its lower border.
	footLines, footerLines = 60, 4
	// hintLines is how many lines a row of key hints can wrap to.
	hintLines = 4
	// sidebarColumn is where text must start to be taken for a sidebar, or a note at the right edge.
	sidebarColumn = 60
	// frameSides are what boxes, bars and scrollbars draw beside their text.
	frameSides = " \u00a0│┃║▌▏▕"
)

// line is a row of the screen that has text or a border, without the sides of its frame.
type line struct {
	text   string
	indent int
	// spaced is set if the row above has no text.
	spaced bool
}

// trimScreen removes the space that ends each line, and the blank lines that end the screen.
func trimScreen(capture string) string {
	var screen strings.Builder
	for row := range strings.Lines(capture) {
		screen.WriteString(strings.TrimRight(row, " \t\r\n"))
		screen.WriteByte('\n')
	}
	return strings.TrimRight(screen.String(), "\n")
}

// footOf returns the last lines of a screen.
func footOf(screen string) []line {
	rows := strings.Split(screen, "\n")
	var foot []line
	spaced := false
	for _, row := range rows[max(0, len(rows)-footLines):] {
		text := strings.TrimLeft(row, frameSides)
		indent := utf8.RuneCountInString(row[:len(row)-len(text)])
		text = strings.TrimRight(text, frameSides)
		inSidebar := indent >= sidebarColumn && !isHint(text) && !isBorder(line{text: text})
		if text == "" || inSidebar {
			spaced = true
			continue
		}
		foot = append(foot, line{text: text, indent: indent, spaced: spaced})
		spaced = false
	}
	return foot
}

// isBorder reports whether a line is the top or bottom of a frame, which may have a title in it.
func isBorder(l line) bool {
	edge := strings.TrimLeft(l.text, "╭╰┌└╔╚┏┗╻╹")
	return slices.ContainsFunc([]string{"──", "━━", "══", "▄▄", "▀▀", "▔▔", "─ "}, func(start string) bool {
		return strings.HasPrefix(edge, start)
	})
}

// livePanel returns the part of the screen that has the keyboard: what the last frame holds, or else what is below it.
// It returns nothing if that frame is an input box. boxed is set if the panel has corners.
func livePanel(foot []line) (panel []line, boxed bool) {
	bottom := lastIndex(foot, isBorder)
	below := foot[bottom+1:]
	if bottom < 0 || len(below) > footerLines {
		return below, false
	}
	top := lastIndex(foot[:bottom], func(l line) bool {
		return isBorder(l) && l.indent == foot[bottom].indent && width(l) == width(foot[bottom])
	})
	framed := foot[top+1 : bottom]
	if top >= 0 && (len(framed) == 0 || inputLine().MatchString(framed[0].text)) {
		return nil, false
	}
	if slices.ContainsFunc(below, asksOrTakesInput) {
		return below, false
	}
	boxed = strings.ContainsAny(foot[bottom].text, "╯┘╝┛")
	if boxed && len(below) > 0 && opensInput(foot[:top+1]) {
		return nil, false
	}
	return framed, boxed
}

// opensInput reports whether the last rule among the lines has an input line just below it.
// Such an input box has no lower border, so a frame that follows is a part of its draft.
func opensInput(lines []line) bool {
	rule := lastIndex(lines, func(l line) bool { return strings.HasPrefix(l.text, "──") })
	marked := func(l line) bool { return inputLine().MatchString(l.text) }
	return rule >= 0 && slices.ContainsFunc(lines[rule+1:min(rule+3, len(lines))], marked)
}

// asksOrTakesInput reports whether a line is more than a part of a footer.
func asksOrTakesInput(l line) bool {
	return hasCursor(l) || isInput(l) || isHint(l.text) || yesOrNo().MatchString(l.text)
}

func width(l line) int { return utf8.RuneCountInString(l.text) }

func lastIndex(lines []line, fits func(line) bool) int {
	for i, l := range slices.Backward(lines) {
		if fits(l) {
			return i
		}
	}
	return -1
}

// lastParagraph returns the lines at the end that could be one row of hints, wrapped.
func lastParagraph(lines []line) []line {
	for i, l := range slices.Backward(lines) {
		if isBorder(l) || numberedOption().MatchString(l.text) {
			return lines[i+1:]
		}
		if l.spaced || len(lines)-i == hintLines {
			return lines[i:]
		}
	}
	return lines
}

func joined(lines []line) string {
	var texts []string
	for _, l := range lines {
		texts = append(texts, l.text)
	}
	return strings.Join(texts, " ")
}
