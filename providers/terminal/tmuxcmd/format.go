package tmuxcmd

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
)

// Format asks tmux for rows of fields. Names and screens may hold any text, so
// they are set apart by a mark that nobody can guess.
type Format struct {
	mark   string
	fields []string
}

// NewFormat returns a format with the given fields, such as "#{pane_id}".
func NewFormat(fields ...string) Format { return Format{mark: rand.Text()[:12], fields: fields} }

func (f Format) String() string {
	return f.mark + "R" + strings.Join(f.fields, f.mark+"F") + f.mark + "F"
}

// Parse splits output into rows. After its fields, each has what tmux printed next.
func (f Format) Parse(out string) ([][]string, error) {
	var rows [][]string
	texts := strings.Split(out, f.mark+"R")
	if len(texts) == 1 && strings.TrimSpace(out) != "" {
		return nil, errors.New("tmux printed no row in the format that it was given")
	}
	for _, text := range texts[1:] {
		row := strings.Split(text, f.mark+"F")
		if len(row) != len(f.fields)+1 {
			return nil, fmt.Errorf("tmux printed a row of %d fields, not %d", len(row)-1, len(f.fields))
		}
		rows = append(rows, row)
	}
	return rows, nil
}
