package tmux

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// ErrChanged means that nothing was sent, because the pane is no longer as it was viewed.
var ErrChanged = errors.New("its screen keeps changing")

// footRows bounds the rows that are compared, since a command is limited to 16 KiB.
const footRows = 8

// Paste pastes text in brackets, if the pane is still as viewed from the given row down.
// The text reaches tmux on stdin, so it is never parsed and no other user sees it.
func (s Server) Paste(ctx context.Context, v View, row int, text string) error {
	if !s.TakesKeys() {
		return errUnguarded
	}
	buffer := "agentdeck-" + rand.Text()
	args := []string{"load-buffer", "-b", buffer, "-", ";"}
	args = append(args, v.guard(row, "paste-buffer -d -p -b "+buffer+" -t "+v.pane)...)
	return sent(s.feed(ctx, strings.NewReader(text), append(args, "delete-buffer -b "+buffer)...))
}

// Press sends one key by its name, if the pane is still as viewed from the given row down.
func (s Server) Press(ctx context.Context, v View, row int, key string) error {
	if !s.TakesKeys() {
		return errUnguarded
	}
	return sent(s.run(ctx, v.guard(row, "send-keys -t "+v.pane+" "+key)...))
}

func sent(out string, err error) error {
	if err == nil && out == "" {
		return ErrChanged
	}
	return err
}

// guard returns a command that tests the pane, and only then leaves copy mode
// and acts. tmux reads no output of the pane's between the two.
func (v View) guard(row int, action string) []string {
	have, want := stance, v.stance
	lines := strings.Split(v.Screen, "\n")
	for i := max(row, len(lines)-footRows); i < len(lines); i++ {
		// A search gives only the first row that matches, so a row that looks like an earlier one proves nothing.
		pattern := "^" + strings.Map(outline, lines[i]) + "$"
		if slices.IndexFunc(lines, regexp.MustCompile(pattern).MatchString) == i {
			have, want = have+" #{C/r:"+pattern+"}", fmt.Sprint(want, " ", i+1)
		}
	}
	return []string{
		"if-shell", "-F", "-t", v.pane, "#{==:" + have + "," + want + "}",
		"copy-mode -q -t " + v.pane + " ; " + action + " ; display-message -p sent",
	}
}

// outline keeps a row's spaces and borders. Its words would show in the process list and be parsed, and a spinner moves.
func outline(r rune) rune {
	if r == ' ' || r >= '─' && r <= '╿' {
		return r
	}
	return '.'
}
