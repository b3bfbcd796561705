package integration

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"agentdeck/app/shellinit"
	"agentdeck/providers/settings"
)

// shellMark ends the one line of a start-up file that is ours.
const shellMark = "# Added by agentdeck setup"

// ShellTargets returns the line that loads a shell's functions, in its start-up file and in any other that it was installed into.
func (s Setup) ShellTargets(shell shellinit.Shell) []Target {
	records := NewRecords(s.Paths)
	name := "shell." + shell.Name // which no CLI can be called
	files := append(records.homes(name), shell.StartupFile(s.Paths.Home))
	slices.Sort(files)
	var targets []Target
	for _, file := range slices.Compact(files) {
		if file == "" {
			continue
		}
		targets = append(targets, Target{
			Editor:   startupLine(shell.Loader(s.Program) + " " + shellMark),
			Provider: name,
			Homes:    []string{file},
			Path:     file,
			Adds:     "exact dialogs and all controls in any terminal, by starting each CLI under agentdeck run",
			Then:     "Open a new terminal.",
			records:  records,
		})
	}
	return targets
}

// startupLine is the [Editor] of a shell's start-up file.
type startupLine string

func isOurLine(line []byte) bool { return bytes.HasSuffix(bytes.TrimSpace(line), []byte(shellMark)) }

func (startupLine) In(data []byte) bool {
	return slices.ContainsFunc(slices.Collect(bytes.Lines(data)), isOurLine)
}

func (l startupLine) Current(data []byte) bool { return bytes.Contains(data, []byte(l)) }

// Add puts the line last, so that the person's own functions are there first. One that is there already keeps its place.
func (l startupLine) Add(data []byte) ([]byte, error) {
	switch {
	case bytes.IndexByte(data, 0) >= 0:
		return nil, errors.New("it is not UTF-8 text; save it as that first")
	case strings.ContainsAny(string(l), "\r\n"):
		return nil, errors.New("the path of agentdeck has a line break")
	case l.Current(data):
		return data, nil
	}
	newline := "\n"
	if bytes.Contains(data, []byte("\r\n")) {
		newline = "\r\n"
	}
	if l.In(data) {
		return replaceOurLines(data, string(l)+newline), nil
	}
	text := string(data)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	if strings.HasSuffix(text, `\`+newline) { // the last command would go on into ours
		text += newline
	}
	return []byte(text + string(l) + newline), nil
}

func (l startupLine) Remove(data []byte, created bool) ([]byte, error) {
	if !l.In(data) {
		return data, nil
	}
	left := replaceOurLines(data, "")
	if created && len(left) == 0 {
		return nil, nil
	}
	return left, nil
}

// Hide hides all of the person's lines, since start-up files often hold keys.
func (startupLine) Hide(data []byte) []byte {
	var shown []byte
	for line := range bytes.Lines(data) {
		if !isOurLine(line) {
			line = []byte(settings.Hidden + "\n")
		}
		shown = append(shown, line...)
	}
	return shown
}

// replaceOurLines never returns nil, which would mean no file.
func replaceOurLines(data []byte, with string) []byte {
	out := []byte{}
	for line := range bytes.Lines(data) {
		if isOurLine(line) {
			line = []byte(with)
		}
		out = append(out, line...)
	}
	return out
}
