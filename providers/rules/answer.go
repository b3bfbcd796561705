package rules

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"agentdeck/core/session"
)

// Answer says how to read one kind of a CLI's dialogs. Without one, none is ever answered.
type Answer struct {
	// Options matches the foot of the screen. Its one group is the list of options.
	Options *Pattern `toml:"options" json:"options"`
	// Option matches each of those. Its groups are the cursor and the label, or with no cursor
	// to read, the label alone: the option that is drawn on a background of its own then has it.
	Option *Pattern `toml:"option" json:"option"`
	// Top matches where the dialog starts. The last match above the options counts. Without it, the dialog fills the screen.
	Top *Pattern `toml:"top" json:"top,omitempty"`
	// Restless matches what moves above the options while the dialog stays the same, such as a spinner.
	Restless *Pattern `toml:"restless" json:"restless,omitempty"`
	// Typed matches the label of an option that asks for text.
	Typed *Pattern `toml:"typed" json:"typed,omitempty"`
	// Escape matches the label of an option that Escape picks, where Enter would ask for text.
	Escape *Pattern `toml:"escape" json:"escape,omitempty"`
	// Across is set if the cursor moves left and right, not up and down.
	Across bool `toml:"across" json:"across,omitempty"`
	// Digits is set if the key of its number picks an option, so that no cursor need be seen.
	Digits bool `toml:"digits" json:"digits,omitempty"`
	// Letters has the key that picks each option, in their order, so that no cursor need be seen.
	Letters string `toml:"letters" json:"letters,omitempty"`
}

// Dialog is a list of options as it stands on a screen.
type Dialog struct {
	Options []session.Option
	// Cursor is the index of the option that Enter would pick.
	Cursor int
	// Text is the dialog from its top to its last option, without the cursor and whatever is restless.
	Text string
	// Row is the screen's row where it starts.
	Row int
	// Cut is set if it starts above the screen, so that nobody can be shown all of it.
	Cut  bool
	rule *Answer
}

// Toward returns the key, by its name in tmux, that brings the option with the given index a step closer to being picked.
// It also returns how that moves the cursor.
func (d Dialog) Toward(option int) (key string, step int) {
	back, forth := "Up", "Down"
	if d.rule.Across {
		back, forth = "Left", "Right"
	}
	switch {
	case matches(d.rule.Escape, d.Options[option].Label):
		return "Escape", 0
	case d.rule.Digits:
		return strconv.Itoa(option + 1), 0
	case d.rule.Letters != "":
		return d.rule.Letters[option : option+1], 0
	case option < d.Cursor:
		return back, -1
	case option > d.Cursor:
		return forth, 1
	}
	return "Enter", 0
}

// ReadDialog returns the dialog that the first fitting rule finds. backgrounds is as in terminal.View.
func ReadDialog(answers []Answer, screen string, backgrounds []byte) (Dialog, bool) {
	for i := range answers {
		if d, ok := answers[i].read(screen, backgrounds); ok {
			return d, true
		}
	}
	return Dialog{}, false
}

func (a *Answer) read(screen string, backgrounds []byte) (Dialog, bool) {
	m := a.Options.compiled().FindStringSubmatchIndex(screen)
	if m == nil || m[2] < 0 {
		return Dialog{}, false
	}
	start, end := m[2], m[3]
	list, ok := a.readOptions(screen, backgrounds, start, end)
	if !ok || slices.ContainsFunc(list.options, tickBox) { // Enter on a tick box answers nothing
		return Dialog{}, false
	}
	cursor, ok := a.cursorOf(list)
	if !ok {
		return Dialog{}, false
	}
	above := screen[:start]
	top, head := a.head(above)
	return Dialog{
		Options: list.options,
		Cursor:  cursor,
		Text:    head + words(string(list.text)),
		Row:     strings.Count(screen[:top], "\n"),
		Cut:     a.Top != nil && !a.Top.MatchString(above),
		rule:    a,
	}, true
}

// optionList is the part of a dialog that lists its options.
type optionList struct {
	options []session.Option
	// cursors has the index of each option that seems to have the cursor.
	cursors []int
	// text has spaces in place of the cursors.
	text []byte
}

// readOptions reads the list that lies between two offsets of the screen. It fails if an option has no label.
func (a *Answer) readOptions(screen string, backgrounds []byte, start, end int) (optionList, bool) {
	text := screen[start:end]
	list := optionList{text: []byte(text)}
	marksCursor := a.Option.NumSubexp() == 2
	for i, m := range a.Option.compiled().FindAllStringSubmatchIndex(text, -1) {
		labelStart, labelEnd := m[len(m)-2], m[len(m)-1]
		if labelStart < 0 {
			return optionList{}, false
		}
		switch {
		case marksCursor && m[2] < m[3]:
			list.cursors = append(list.cursors, i)
			copy(list.text[m[2]:], strings.Repeat(" ", m[3]-m[2]))
		case !marksCursor && highlighted(backgrounds, start, start+m[0], start+labelStart):
			list.cursors = append(list.cursors, i)
		}
		label := words(text[labelStart:labelEnd])
		list.options = append(list.options, session.Option{Label: label, Typed: matches(a.Typed, label)})
	}
	return list, true
}

// cursorOf returns the index of the option that has the cursor, if that is sure. Where each option has a key, none need be seen.
func (a *Answer) cursorOf(list optionList) (cursor int, ok bool) {
	switch {
	case a.Digits && len(list.options) <= 9:
		return 0, true
	case a.Letters != "":
		return 0, len(list.options) == len(a.Letters)
	case len(list.cursors) == 1: // of two, one is the agent's own text
		return list.cursors[0], true
	}
	return 0, false
}

// head returns where the dialog starts in all that is above its options, and what stands still from there on.
func (a *Answer) head(above string) (top int, head string) {
	if a.Top != nil {
		for _, m := range a.Top.compiled().FindAllStringIndex(above, -1) {
			top = m[1]
		}
	}
	head = above[top:]
	if a.Restless != nil {
		head = a.Restless.compiled().ReplaceAllString(head, "")
	}
	return top, head
}

// highlighted reports whether a label's background is neither that of the byte before its option, nor that of the byte before the list.
func highlighted(backgrounds []byte, list, option, label int) bool {
	if list == 0 || label >= len(backgrounds) {
		return false
	}
	return backgrounds[label] != backgrounds[option-1] && backgrounds[label] != backgrounds[list-1]
}

func tickBox(o session.Option) bool {
	box, _, closed := strings.Cut(o.Label, "]")
	return closed && strings.HasPrefix(box, "[") && len([]rune(box)) == 2
}

// words joins wrapped text, and leaves out the sides of a frame.
func words(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \n\u00a0│┃", r) }), " ")
}

func checkAnswers(answers []Answer) error {
	for _, a := range answers {
		switch {
		case a.Options == nil || a.Options.NumSubexp() != 1:
			return errors.New("answer.options must be a pattern with one group, around the list of options")
		case a.Option == nil || a.Option.NumSubexp() < 1 || a.Option.NumSubexp() > 2:
			return errors.New("answer.option must be a pattern with two groups, around the cursor and the label")
		case strings.Trim(a.Letters, "abcdefghijklmnopqrstuvwxyz") != "":
			return errors.New("answer.letters must be small letters, one for each option")
		}
	}
	return nil
}
