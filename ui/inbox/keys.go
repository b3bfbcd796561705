package inbox

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentdeck/core/session"
	"agentdeck/ui/answer"
)

var errListChanged = errors.New("the list has just changed, so that key was dropped")

// allRows is more rows than anything has.
const allRows = 1 << 20

func (m *model) press(key string) tea.Cmd {
	if m.note.failed {
		m.note = note{}
	}
	page := max(1, m.bodyHeight()/2)
	moves := map[string]int{
		"up": -1, "k": -1, "ctrl+p": -1, "down": 1, "j": 1, "ctrl+n": 1,
		"pgup": -page, "pgdown": page, "home": -allRows, "g": -allRows, "end": allRows, "G": allRows,
	}
	switch {
	case key == "ctrl+c", key == "q", key == "esc" && m.view == nil:
		return tea.Quit
	case moves[key] != 0:
		m.move(moves[key])
	case m.view != nil && (key == "esc" || key == "space"):
		return m.back()
	case m.view == nil && key == "a":
		m.all = !m.all
		m.list()
	case len(m.entries) > 0 && m.entries[m.cursor].mail:
		return m.pressOnMail(m.entries[m.cursor], key)
	case len(m.entries) > 0:
		return m.pressOn(m.entries[m.cursor], key)
	}
	return nil
}

// back leaves a rule for its request, or a view for the list.
func (m *model) back() tea.Cmd {
	if !m.view.Confirming() {
		m.view = nil
		return nil
	}
	m.view.Cancel(time.Now())
	m.view.scroll = 0
	return redrawWhenSettled()
}

func (m *model) move(by int) {
	v := m.view
	if v == nil {
		m.cursor = clamp(m.cursor+by, len(m.entries)-1)
		return
	}
	if !v.Peek().Question {
		by = -by
	}
	v.scroll = clamp(v.scroll+by, len(m.viewRows())-m.bodyHeight())
}

// pressOn handles the keys that are about one entry.
func (m *model) pressOn(e entry, key string) tea.Cmd {
	digit, _ := strconv.Atoi(key) // zero for any other key
	switch {
	case digit > 0 && m.view != nil:
		return m.pick(e, digit)
	case key == answer.ConfirmKey && m.view != nil:
		return m.confirm(e)
	// There is nothing to answer in the asker's own terminal.
	case key == "space", key == "enter" && e.Asks && m.view == nil:
		return m.open(e.ID)
	case key == "enter" && e.answeredHere():
		return nil // its Focus leads here
	case key == "enter":
		return m.do(session.Intent{Op: session.OpFocus, Target: e.ID}, "")
	case key == "i":
		return m.do(session.Intent{Op: session.OpIgnore, Target: e.ID}, "")
	case key == "s":
		return m.do(session.Intent{Op: session.OpSnooze, Target: e.ID, Duration: m.Snooze}, " until "+time.Now().Add(m.Snooze).Format("15:04"))
	}
	return nil
}

// do carries out an intent, and notes its result with more after it.
func (m *model) do(in session.Intent, more string) tea.Cmd {
	switch {
	case m.busy:
		return nil
	case time.Since(m.listChanged) < answer.Settle:
		m.say("", errListChanged)
		return nil
	}
	m.busy = true
	leave := in.Op == session.OpFocus && !m.Stay
	return func() tea.Msg {
		result, err := m.source.Do(m.ctx, in)
		return acted{note: in.Target + ": " + result.Message.Text + more, err: err, leave: leave}
	}
}

// pick answers with an option of the dialog that is shown, or first shows the rule that it adds.
func (m *model) pick(e entry, option int) tea.Cmd {
	v := m.view
	if !v.Open() || m.busy || !m.largeEnough() {
		v.Pause(time.Now())
		return redrawWhenSettled()
	}
	a, err := v.Pick(option, time.Now())
	if err != nil {
		m.say("", err)
		return redrawWhenSettled()
	}
	if v.Confirming() {
		v.scroll = 0
		return redrawWhenSettled()
	}
	return m.send(e, a)
}

// confirm answers with the option whose rule is shown.
func (m *model) confirm(e entry) tea.Cmd {
	if !m.view.Confirming() || m.busy || !m.largeEnough() {
		return nil
	}
	a, err := m.view.Confirm(time.Now())
	if err != nil {
		m.say("", err)
		return redrawWhenSettled()
	}
	return m.send(e, a)
}

func (m *model) send(e entry, a session.Answer) tea.Cmd {
	a.Session = e.ID
	m.busy = true
	m.say(fmt.Sprintf("%s: answering “%s”…", e.ID, m.view.Label(a)), nil)
	return func() tea.Msg {
		picked, err := m.source.Answer(m.ctx, a)
		return acted{note: fmt.Sprintf("%s: answered “%s”", e.ID, picked.Label), err: err}
	}
}
