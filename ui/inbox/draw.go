package inbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentdeck/core/session"
	"agentdeck/ui/reflow"
	"agentdeck/ui/text"
)

const (
	// labelsFrom is the width from which a row spells its state out.
	labelsFrom = 60
	// A dialog is not answered where fewer rows or columns of it show.
	leastRows    = 3
	leastColumns = 20
	// leastLabel is how short a label or a title is cut to make room for something beside it.
	leastLabel = 16
)

// mark returns a state's sign and colour. The sign alone tells them apart.
func mark(s session.State) (string, style) {
	switch s {
	case session.NeedsApproval:
		return text.Shape(s), yellow
	case session.NeedsInput:
		return text.Shape(s), cyan
	case session.Error:
		return text.Shape(s), red
	}
	return text.Shape(session.Done), green
}

// inner is the width inside the margins.
func (m *model) inner() int { return max(1, m.width-2) }

// bodyHeight is what the heading, the two rules and the foot leave.
func (m *model) bodyHeight() int {
	const heading, rules, help = 1, 2, 1
	foot := len(m.choices(false)) + len(m.notice()) + help
	return max(1, m.height-heading-rules-foot)
}

func (m *model) largeEnough() bool { return m.bodyHeight() >= leastRows && m.inner() >= leastColumns }

func (m *model) View() tea.View {
	heading, rows, top := m.listPage()
	if m.view != nil {
		heading, rows, top = m.viewPage()
	}
	height := m.bodyHeight()
	top = clamp(top, len(rows)-height)
	body := make([]string, height)
	shown := copy(body, rows[top:])
	below := len(rows) - top - shown
	head := []string{heading, m.rule("↑", top)}
	choices := m.choices(m.view != nil && m.answerable())
	all := slices.Concat(head, body, []string{m.rule("↓", below)}, choices, m.notice(), []string{m.help()})
	for i, row := range all {
		all[i] = " " + cut(row, m.inner())
	}
	v := tea.NewView(strings.Join(all[:clamp(m.height, len(all))], "\n"))
	v.AltScreen = true
	return v
}

// rule is a line across, which counts the rows that are out of sight beyond it.
func (m *model) rule(arrow string, unseen int) string {
	var count string
	if unseen > 0 {
		count = fmt.Sprintf(" %s %d more ", arrow, unseen)
	}
	if m.view != nil && m.view.Open() { // they may be part of what is to be answered
		count = yellow.on(count)
	}
	return faint.on(strings.Repeat("─", max(0, m.inner()-cells(count)-2))) + count + faint.on("──")
}

// listPage returns the heading and rows of the list, and the first row to show.
func (m *model) listPage() (heading string, rows []string, top int) {
	heading = bold.on("Inbox")
	if m.snapshot.Demo {
		heading += " (demo)"
	}
	if n := len(m.snapshot.Alerts) + min(1, m.snapshot.Mail.Unread); n > 0 {
		heading += fmt.Sprintf("  %d waiting", n)
	}
	heading = spread(heading, red.on(strings.Join(text.Offline(&m.snapshot), ", ")), m.inner())
	switch {
	case !m.updated:
	case m.lost != nil:
		rows = m.centred(session.Printable(m.lost.Error(), maxNote), "The inbox opens as soon as it runs.")
	case len(m.entries) == 0:
		rows = m.centred("Nothing waits for you.", text.Counts(&m.snapshot))
	}
	idWidth := 0
	for _, e := range m.entries {
		idWidth = max(idWidth, min(cells(e.ID), m.inner()/2))
	}
	for i, e := range m.entries {
		rows = append(rows, m.row(e, i == m.cursor, idWidth))
	}
	return heading, rows, m.cursor - m.bodyHeight()/2
}

func (m *model) row(e entry, chosen bool, idWidth int) string {
	const ageWidth = 4
	sign, colour := mark(e.State)
	cursor := "  "
	text := plain
	if e.hidden {
		colour = faint
		text = faint
	}
	if chosen {
		cursor = pointer.on("❯ ")
		text = bold
	}
	if m.width >= labelsFrom {
		sign += " " + fill(e.label(), cells(session.NeedsApproval.Label())+1)
	}
	left := cursor + colour.on(sign) + " " + text.on(fill(e.ID, idWidth)) + "  "
	room := m.inner() - cells(left) - ageWidth
	detail := " · " + e.detail()
	if e.detail() == "" || cells(detail)+min(cells(e.Title), leastLabel) > room {
		detail = ""
	}
	about := text.on(cut(e.Title, room-cells(detail))) + faint.on(detail)
	return left + fill(about, room) + faint.on(fmt.Sprintf("%*s", ageWidth, age(e.since)))
}

func (e entry) detail() string {
	switch {
	case !e.Snoozed.IsZero():
		return "snoozed until " + e.Snoozed.Local().Format("15:04")
	case e.hidden:
		return "ignored"
	case e.Asks:
		return "asks you"
	case e.atLimit > 1:
		return fmt.Sprintf("and %d more", e.atLimit-1)
	}
	return e.Activity
}

// centred returns a message, with a lesser one below it, in the middle of the body.
func (m *model) centred(message, lesser string) []string {
	rows := slices.Concat(m.centredRows(message, plain), m.centredRows(lesser, faint))
	above := make([]string, max(0, m.bodyHeight()-len(rows))/2)
	return slices.Concat(above, rows)
}

func (m *model) centredRows(text string, s style) (rows []string) {
	for _, line := range reflow.Wrap(text, m.inner()) {
		indent := max(0, m.inner()-cells(line)) / 2
		rows = append(rows, strings.Repeat(" ", indent)+s.on(line))
	}
	return rows
}

// viewPage is [model.listPage] for a screen or a question.
func (m *model) viewPage() (heading string, rows []string, top int) {
	e := m.entries[m.cursor]
	sign, colour := mark(e.State)
	heading = spread(colour.on(sign)+" "+bold.on(e.ID)+"  "+e.Title, colour.on(e.label())+" "+faint.on(age(e.since)), m.inner())
	rows = m.viewRows()
	if m.view.Peek().Question {
		return heading, rows, m.view.scroll
	}
	return heading, rows, len(rows) - m.bodyHeight() - m.view.scroll
}

func (m *model) viewRows() (rows []string) {
	v := m.view
	peek := v.Peek()
	switch {
	case v.err != nil:
		return m.centred(session.Printable(v.err.Error(), maxNote), "")
	case !peek.Question:
		return reflow.Fit(peek.Text, m.inner())
	case v.Confirming():
		return append([]string{bold.on("Allow always adds this rule:"), ""}, reflow.Wrap(peek.Text, m.inner())...)
	}
	rows = append(reflow.Wrap(peek.Text, m.inner()), "")
	for i, o := range peek.Options {
		if o.Unavailable {
			continue
		}
		lead := number(i, m.answerable())
		for _, line := range reflow.Wrap(o.Label, m.inner()-cells(lead)) {
			rows = append(rows, lead+line)
			lead = strings.Repeat(" ", cells(lead))
		}
	}
	return rows
}

// number is the key of the option with the given index.
func number(i int, live bool) string {
	s := faint
	if live {
		s = keycap
	}
	return s.on(fmt.Sprintf(" %d ", i+1)) + " "
}

// choices returns the rows that number a dialog's options. The screen above them has their whole labels.
func (m *model) choices(live bool) (rows []string) {
	if m.view == nil || m.view.Peek().Question || !m.view.Open() {
		return nil
	}
	options := m.view.Peek().Options
	options = options[:min(len(options), session.MaxOptions)]
	labelWidth := m.inner()
	rows = m.packChoices(options, labelWidth, live)
	for len(rows) > 1 && labelWidth > leastLabel { // shorter labels may fit on one row
		labelWidth--
		rows = m.packChoices(options, labelWidth, live)
	}
	return rows
}

// packChoices puts as many options on each row as fit, with their labels cut to a width.
func (m *model) packChoices(options []session.Option, labelWidth int, live bool) (rows []string) {
	const gap = "  "
	for i, o := range options {
		choice := number(i, live && !o.Typed) + cut(o.Label, labelWidth)
		last := len(rows) - 1
		if last >= 0 && cells(rows[last])+len(gap)+cells(choice) <= m.inner() {
			rows[last] += gap + choice
		} else {
			rows = append(rows, choice)
		}
	}
	return rows
}

// notice returns the rows that say what came of a key, or else why a dialog cannot be answered here.
func (m *model) notice() (rows []string) {
	text := m.note.text
	s := green
	if m.note.failed {
		s = red
	}
	expired := time.Since(m.note.at) >= noteFor && !m.note.failed && !m.busy
	if text == "" || expired {
		text = ""
		s = faint
	}
	if m.view != nil {
		text = cmp.Or(text, m.view.Peek().Refusal)
	}
	if text == "" {
		return nil
	}
	for _, line := range reflow.Wrap(text, m.inner()) {
		rows = append(rows, s.on(line))
	}
	return rows[:min(len(rows), max(1, m.height/5))]
}
