package proc

import (
	"os"
	"syscall"

	"golang.org/x/term"
)

// Size is a terminal's, in cells. It is zero where that is not known.
type Size struct{ Columns, Rows int }

// SizeOf returns the size of the terminal at a path. It neither reads from it nor writes to it.
func SizeOf(tty string) Size {
	file, err := os.OpenFile(tty, os.O_RDONLY|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return Size{}
	}
	defer file.Close()
	columns, rows, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return Size{}
	}
	return Size{Columns: columns, Rows: rows}
}
