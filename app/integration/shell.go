package integration

import (
	"bytes"
	"slices"
	"strings"

	"agentdeck/app/shellinit"
	"agentdeck/core/message"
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
			Adds:     message.Phrase("reliable alerts and working controls in any terminal, not only in tmux"),
			Then:     message.Phrase("Open a new terminal."),
			records:  records,
		})
	}
	return targets
}

// startupLine is the [Editor] of a shell's start-up file.
type startupLine string

// isOurLine is false for one that the person has commented out, which is then theirs.
func isOurLine(line []byte) bool {
	line = bytes.TrimSpace(line)
	return bytes.HasSuffix(line, []byte(shellMark)) && !isComment(line)
}

func isComment(line []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) }

func (startupLine) In(data []byte) bool {
	return slices.ContainsFunc(slices.Collect(bytes.Lines(data)), isOurLine)
}

func (l startupLine) Current(data []byte) bool {
	isCurrent := func(line []byte) bool { return isOurLine(line) && bytes.Contains(line, []byte(l)) }
	return slices.ContainsFunc(slices.Collect(bytes.Lines(data)), isCurrent)
}

// Add puts the line last, so that the person's own functions are there first. One that is there already keeps its place.
func (l startupLine) Add(data []byte) ([]byte, error) {
	switch {
	case bytes.IndexByte(data, 0) >= 0:
		return nil, message.New("startup_file_not_text", "it is not UTF-8 text; save it as that first")
	case strings.ContainsAny(string(l), "\r\n"):
		return nil, message.New("program_path_has_break", "the path of agentdeck has a line break")
	case l.Current(data):
		return data, nil
	}
	newline := "\n"
	if bytes.Contains(data, []byte("\r\n")) {
		newline = "\r\n"
	}
	if l.In(data) {
		return l.update(data, newline), nil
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
	left := l.takeOut(data)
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

// lead returns what the person has put before our part of the line, such as an indent or a condition.
func (l startupLine) lead(line []byte) []byte {
	const openingLength = len("if [ -x ") // no loader has its path sooner
	return line[:max(bytes.LastIndex(line, []byte(l[:openingLength])), 0)]
}

func (l startupLine) update(data []byte, newline string) (updated []byte) {
	for line := range bytes.Lines(data) {
		if isOurLine(line) {
			line = slices.Concat(l.lead(line), []byte(l), []byte(newline))
		}
		updated = append(updated, line...)
	}
	return updated
}

// takeOut leaves a command that does nothing where the person's own lines need one. It never returns nil, which would mean no file.
func (l startupLine) takeOut(data []byte) []byte {
	left := []byte{}
	lines := slices.Collect(bytes.Lines(data))
	for i, line := range lines {
		if !isOurLine(line) {
			left = append(left, line...)
			continue
		}
		lead := l.lead(line)
		before := slices.Concat(left, lead)
		if !needsCommand(before, bytes.Join(lines[i+1:], nil)) && len(bytes.TrimSpace(lead)) == 0 {
			continue
		}
		ending := line[len(bytes.TrimRight(line, "\r\n")):]
		left = slices.Concat(before, []byte(l.nothing()), ending)
	}
	return left
}

// nothing is the shell's command that does nothing.
func (l startupLine) nothing() string {
	if strings.Contains(string(l), "shell-init powershell") {
		return "$null = 0"
	}
	return "true"
}

// needsCommand reports whether a script would break with no command between two parts: a block may not be empty, nor a list unfinished.
func needsCommand(before, after []byte) bool {
	earlier, later := words(before), words(after)
	if len(earlier) == 0 {
		return false
	}
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(earlier[len(earlier)-1], ending) })
	}
	continued := bytes.HasSuffix(bytes.TrimRight(before, " \t"), []byte("\\\n"))
	if continued || endsIn("&&", "|") {
		return true
	}
	opens := endsIn("{", "(") || slices.Contains([]string{"then", "else", "do"}, earlier[len(earlier)-1])
	return opens && len(later) > 0 && slices.Contains([]string{"fi", "else", "elif", "done", "}", ")"}, later[0])
}

// words returns a script's words, without its comments and semicolons.
func words(script []byte) (all []string) {
	for line := range strings.Lines(string(script)) {
		for word := range strings.FieldsSeq(strings.ReplaceAll(line, ";", " ")) {
			if strings.HasPrefix(word, "#") {
				break
			}
			all = append(all, word)
		}
	}
	return all
}
