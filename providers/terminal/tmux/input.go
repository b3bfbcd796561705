package tmux

import (
	"context"
	"crypto/rand"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentdeck/providers/terminal"
)

// footRows bounds the rows that are compared, since a command is limited to 16 KiB.
const footRows = 8

// SendIfUnchanged implements [terminal.Sender].
// A text reaches tmux on stdin, so it is never parsed and no other user sees it.
func (s Server) SendIfUnchanged(ctx context.Context, v terminal.View, row int, in terminal.Input) error {
	if in.Key != "" {
		return sendResult(s.run(ctx, guard(v, row, "send-keys -t "+v.Pane+" "+in.Key)...))
	}
	buffer := "agentdeck-" + rand.Text()
	load := []string{"load-buffer", "-b", buffer, "-", ";"}
	paste := guard(v, row, "paste-buffer -d -p -b "+buffer+" -t "+v.Pane)
	otherwise := []string{"delete-buffer -b " + buffer}
	return sendResult(s.runWithInput(ctx, strings.NewReader(in.Text), slices.Concat(load, paste, otherwise)...))
}

func sendResult(out string, err error) error {
	if err == nil && out == "" {
		return terminal.ErrChanged
	}
	return err
}

// guard returns a command that tests the pane, and only then leaves copy mode
// and acts. tmux reads no output of the pane's between the two.
func guard(v terminal.View, row int, action string) []string {
	have := []string{stamp}
	want := []string{v.Stamp}
	lines := strings.Split(v.Screen, "\n")
	for i := max(row, len(lines)-footRows); i < len(lines); i++ {
		// A search gives only the first row that matches, so a row that looks like an earlier one proves nothing.
		pattern := "^" + strings.Map(outline, lines[i]) + "$"
		if slices.IndexFunc(lines, regexp.MustCompile(pattern).MatchString) == i {
			have = append(have, "#{C/r:"+pattern+"}")
			want = append(want, strconv.Itoa(i+1))
		}
	}
	return []string{
		"if-shell", "-F", "-t", v.Pane, "#{==:" + strings.Join(have, " ") + "," + strings.Join(want, " ") + "}",
		"copy-mode -q -t " + v.Pane + " ; " + action + " ; display-message -p sent",
	}
}

// outline keeps a row's spaces and borders. Its words would show in the process list and be parsed, and a spinner moves.
func outline(r rune) rune {
	if r == ' ' || r >= '─' && r <= '╿' {
		return r
	}
	return '.'
}
