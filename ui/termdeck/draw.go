package termdeck

import (
	"fmt"
	"strings"

	"agentdeck/core/deck"
	"agentdeck/core/screen"
	"agentdeck/ui/text"
)

// A braille cell has 2×4 dots.
const (
	columns = screen.Width / 2
	lines   = screen.Height / 4

	needWidth  = columns + 12
	needHeight = lines + 4
)

// layout returns every row of a terminal of the given size.
func layout(v *deck.View, width, height int) []string {
	rows := make([]string, height)
	if width < needWidth || height < needHeight {
		copy(rows, []string{"Too small for the deck.", fmt.Sprintf("It needs %d×%d.", needWidth, needHeight), "q quits."})
		return rows
	}
	keys := map[int]string{5: "╭─╮╭─╮", 6: "│1││3│", 7: "╰─╯╰─╯", 8: "╭─╮╭─╮", 9: "│2││4│", 10: "╰─╯╰─╯"}
	const name = "─ AgentDeck "
	body := []string{"╭" + name + strings.Repeat("─", columns+2-len([]rune(name))) + "╮"}
	for line := range lines {
		body = append(body, "│ "+braille(&v.Frame, line)+" │  "+keys[line])
	}
	body = append(body, "╰"+strings.Repeat("─", columns+2)+"╯", "  1-4 press    h then 1-4 hold    q quit", "  "+caption(&v.Status))

	indent := strings.Repeat(" ", (width-needWidth)/2)
	for i, row := range body {
		rows[(height-needHeight)/2+i] = indent + row
	}
	return rows
}

// caption says in plain text what matters most, since braille is coarse in some fonts.
func caption(s *deck.Status) string {
	if len(s.Problems) > 0 {
		return text.Printable(s.Problems[0].Text)
	}
	id := s.Selected
	if len(s.Alerts) > 0 {
		id = s.Alerts[0].Session
	}
	if agent := s.Find(id); agent != nil {
		return text.Line(agent)
	}
	return ""
}

// braille draws one line of cells.
func braille(f *screen.Frame, line int) string {
	dots := [4][2]rune{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}
	cells := make([]rune, columns)
	for column := range cells {
		cells[column] = '\u2800'
		for y, pair := range dots {
			for x, dot := range pair {
				if f.Lit(2*column+x, 4*line+y) {
					cells[column] |= dot
				}
			}
		}
	}
	return string(cells)
}
