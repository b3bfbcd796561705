package rules

import (
	"slices"
	"strings"

	"agentdeck/core/lazy"
)

// The words and glyphs that dialogs have in common, whichever program draws them.
var (
	// confirmHint alone makes a dialog. An input box has a submitHint too, so that needs a cancelHint beside it.
	confirmHint = lazy.Regexp(`(?i)(\b(enter|return|any key)\b|[↵⏎])(/\S+)?\]?:? (to )?(confirm|continue|accept|approve|proceed|select|choose)\b`)
	submitHint  = lazy.Regexp(`(?i)(\b(enter|return)\b|[↵⏎])\]?:? (to )?(submit|save|apply)\b`)
	cancelHint  = lazy.Regexp(`(?i)(\besc(ape)?|\bctrl[+-]\w|\^\w)\b(/\S+)?\]?:? ` +
		`(to )?(cancel|dismiss|reject|deny|decline|close|(go )?back|skip|exit|quit|interrupt)\b`)
	// waiting is a last line that says as much, below a dialog that has no hints of its own.
	waiting = lazy.Regexp(`(?i)^\S{0,3} *waiting for (user )?(confirmation|approval)[.…]*$`)
	// bareKeys is a row of hints in a pane so narrow that their verbs have wrapped or been cut.
	bareKeys = lazy.Regexp(`[↑↓⇆←→].*\benter\b`)
	// yesOrNo ends a question that has no answer yet: [y/N], (yes/no/all), or (Y)es/(N)o [Yes]:
	yesOrNo = lazy.Regexp(`(?i)([\[(]y(es)? ?/ ?no?(/[\w?]+)*[\])]|\(y\)es[ /,]+\(n\)o(.*\w)?)( ?[\[(]\w+[\])])? ?[:?>›]?[ _█▌]*$`)

	// choices match what only a dialog has: a key for yes and one for no, a row of radio buttons,
	// a last option that takes text, or arrows to choose with.
	choices = lazy.Regexp(`^\[y\] \w+ +\[n\] \w+$|^\d \([●○]\) \S|^(> )?Type a response|^↑/↓ select · .*choose`)

	numberedOption = lazy.Regexp(`^([❯›>●▶▸►→➤◉*] {0,2})?\d{1,2}[.)] +\S`)
	cursorMark     = lazy.Regexp(`^[❯›>●▶▸►→➤◉*] {0,2}`)
	emptyRadio     = lazy.Regexp(`^[○◯]`)
	// inputLine starts with the mark of an input box, or ends as a shell's prompt does.
	inputLine = lazy.Regexp(`^[❯›>](\s|\x{a0}|$)|^\S*[❯›>$#]$`)
	// wrappedHint is the rest of a row of hints.
	wrappedHint = lazy.Regexp(`^[a-z^·(↑↓←→]|^(Esc|Ctrl|Tab|Shift)\b`)
)

// ShowsDialog reports whether the screen ends with a dialog in place of the input box. It goes by shape, not by the
// CLI's words: a list of options with a cursor, a [y/n], or key hints to confirm or cancel, boxed or not.
func (s *Set) ShowsDialog(capture string) bool {
	screen := trimScreen(s.Prompt.bordersOnly(capture))
	foot := footOf(screen)
	panel, boxed := livePanel(foot)
	shaped := endsInChoices(foot) || len(panel) > 0 && (endsInHints(panel) || endsInQuestion(panel) || hasOptions(panel, boxed))
	if !shaped {
		return false
	}
	below, found := s.Prompt.below(screen)
	// A draft may hold anything. But an input box with no border looks like a list, and then only the hints tell.
	return !found || endsInHints(footOf(below))
}

// endsInChoices reports whether choices come last, but for the rest of their dialog and a footer.
// An input box has a line of input, and a draft has a border of that box below it.
func endsInChoices(foot []line) bool {
	const mostAfter = 7
	i := lastIndex(foot, func(l line) bool { return choices().MatchString(l.text) })
	after := foot[i+1:]
	if i < 0 || len(after) > mostAfter || slices.ContainsFunc(after, isInput) {
		return false
	}
	return !slices.ContainsFunc(after, isBorder) || !slices.ContainsFunc(foot[:i+1], isInput)
}

func endsInQuestion(panel []line) bool {
	last := panel[len(panel)-1].text
	return (yesOrNo().MatchString(last) || waiting().MatchString(last)) && !inputLine().MatchString(last)
}

func endsInHints(panel []line) bool {
	hints := lastParagraph(panel)
	text := joined(hints)
	asks := confirmHint().MatchString(text) || bareKeys().MatchString(text) ||
		submitHint().MatchString(text) && cancelHint().MatchString(text)
	if !asks || slices.ContainsFunc(hints, isInput) {
		return false
	}
	// In a program that prints line after line, whatever follows the hints shows that they were obeyed.
	last := hints[len(hints)-1].text
	return isHint(last) || wrappedHint().MatchString(last)
}

func isHint(text string) bool {
	return confirmHint().MatchString(text) || submitHint().MatchString(text) || cancelHint().MatchString(text) || bareKeys().MatchString(text)
}

func isInput(l line) bool {
	return inputLine().MatchString(l.text) && !numberedOption().MatchString(l.text)
}

// hasOptions reports whether the panel has a list with a cursor. In a box, notes may follow it; otherwise only hints.
func hasOptions(panel []line, boxed bool) bool {
	hints := lastParagraph(panel)
	if cancelHint().MatchString(joined(hints)) && !slices.ContainsFunc(hints, hasCursor) && !slices.ContainsFunc(hints, isInput) {
		panel = panel[:len(panel)-len(hints)]
	}
	for i, l := range slices.Backward(panel) {
		if !hasCursor(l) {
			continue
		}
		if numberedOption().MatchString(l.text) {
			return isNumberedList(panel, i, boxed)
		}
		if !boxed {
			return isPlainList(panel, i)
		}
		if isPlainList(panel, i) {
			return true
		}
	}
	return false
}

func hasCursor(l line) bool { return cursorMark().MatchString(l.text) }

// labelColumn is where the text after a line's cursor starts.
func labelColumn(l line) int {
	return l.indent + len([]rune(cursorMark().FindString(l.text)))
}

func isNumberedList(panel []line, cursor int, boxed bool) bool {
	column := labelColumn(panel[cursor])
	option := func(l line) bool { return l.indent == column && !hasCursor(l) && numberedOption().MatchString(l.text) }
	foreign := func(l line) bool { return l.indent <= column && !option(l) }
	return slices.ContainsFunc(panel, option) && (boxed || !slices.ContainsFunc(panel[cursor+1:], foreign))
}

// isPlainList wants a question above the list, since a draft of several lines has the same shape.
func isPlainList(panel []line, cursor int) bool {
	if strings.ContainsAny(panel[cursor].text[:1], ">*") { // a quotation, or a bullet
		return false
	}
	column := labelColumn(panel[cursor])
	foreign := func(l line) bool { return l.indent != column && !emptyRadio().MatchString(l.text) }
	apart := func(l line) bool { return l.spaced || foreign(l) }
	first := cursor
	for first > 0 && !panel[first].spaced && !foreign(panel[first-1]) && !isQuestion(panel[first-1]) {
		first--
	}
	options := len(panel) - first
	return first > 0 && options > 1 && isQuestion(panel[first-1]) && !slices.ContainsFunc(panel[cursor+1:], apart)
}

func isQuestion(l line) bool { return strings.Contains(l.text, "?") || strings.HasSuffix(l.text, ":") }
