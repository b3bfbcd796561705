package run

import (
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"

	"agentdeck/providers/terminal/relay/wire"
)

// resize scrolls the cursor's row into a lower screen, as terminals do. x/vt would cut it off.
func (e *emulator) resize(width, height int) {
	e.setSize(width, height)
	if e.width == e.vt.Width() && e.height == e.vt.Height() {
		return
	}
	if excess := e.lastUsedRow() - (e.height - 1); excess > 0 && !e.vt.IsAltScreen() {
		e.scrollUp(excess)
	}
	screens := screensOf(e.vt)
	for i := range screens {
		e.markCuts(&screens[i])
	}
	e.vt.Resize(e.width, e.height)
	if !e.vt.IsAltScreen() {
		e.fitAltScreen(false)
	}
}

// markCuts puts a [wire.CutMark] in the last cell that remains of each row that loses text, and in the last row if rows with text are lost.
func (e *emulator) markCuts(screen *vt.Screen) {
	for y := range screen.Height() {
		for x := range screen.Width() {
			cell := screen.CellAt(x, y)
			lost := x+cell.Width > e.width || y >= e.height
			if lost && strings.TrimSpace(cell.Content) != "" {
				screen.SetCell(min(e.width, screen.Width())-1, min(y, e.height-1), &uv.Cell{Content: wire.CutMark, Width: 1})
				break
			}
		}
	}
}

func (e *emulator) lastUsedRow() int {
	screen := e.screen(false)
	return max(strings.Count(screen.Text, "\n"), screen.Stamp.Y)
}

// scrollUp moves the cells themselves. A sequence would obey the program's scroll region, and break one that is half read.
func (e *emulator) scrollUp(rows int) {
	width, height := e.vt.Width(), e.vt.Height()
	cells := make([]uv.Cell, 0, width*height)
	for y := rows; y < height; y++ {
		for x := range width {
			cells = append(cells, *e.vt.CellAt(x, y))
		}
	}
	// Only a lower screen moves the cursor up.
	e.vt.Resize(width, max(e.vt.CursorPosition().Y-rows, 0)+1)
	e.vt.Resize(width, height-rows)
	for i := range cells {
		if cells[i].Width > 0 {
			e.vt.SetCell(i%width, i/width, &cells[i])
		}
	}
}
