package inbox

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentdeck/core/session"
)

var (
	errListChanged = errors.New("the list has just changed, so that key was dropped")
	errEarly       = errors.New("the dialog has just changed, so that key was dropped")
	errUnseen      = errors.New("scroll through all of it first")
)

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
		m.view = nil
	case m.view == nil && key == "a":
		m.all = !m.all
		m.list()
	case len(m.entries) > 0:
		return m.pressOn(m.entries[m.cursor], key)
	}
	return nil
}

func (m *model) move(by int) {
	v := m.view
	if v == nil {
		m.cursor = clamp(m.cursor+by, len(m.entries)-1)
		return
	}
	if !v.Question {
		by = -by
	}
	v.scroll = clamp(v.scroll+by, len(m.viewRows())-m.bodyHeight())
}

// pressOn handles the keys that are about one entry.
func (m *model) pressOn(e entry, key string) tea.Cmd {
	digit, _ := strconv.Atoi(key) // zero for any other key
	switch {
	case digit > 0 && m.view != nil:
		return m.answer(e, digit)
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
	case time.Since(m.listChanged) < settleFor:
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

// answer picks an option of the dialog that is shown. A digit that comes too
// early starts the wait again, so a key that is held down answers only once.
func (m *model) answer(e entry, option int) tea.Cmd {
	v := m.view
	if !m.answerable() {
		switch {
		case len(v.Options) == 0 || m.busy || !m.largeEnough():
		case v.unseen > 0:
			m.say("", errUnseen)
		default:
			m.say("", errEarly)
		}
		return v.ignoreKeysBriefly()
	}
	a := session.Answer{Session: e.ID, Fingerprint: v.Fingerprint, Option: option}
	picked, err := v.Pick(a)
	if err != nil {
		m.say("", err)
		return nil
	}
	m.busy = true
	m.say(fmt.Sprintf("%s: answering “%s”…", e.ID, picked.Label), nil)
	return func() tea.Msg {
		picked, err := m.source.Answer(m.ctx, a)
		return acted{note: fmt.Sprintf("%s: answered “%s”", e.ID, picked.Label), err: err}
	}
}
