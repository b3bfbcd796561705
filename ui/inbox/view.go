package inbox

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"agentdeck/ui/answer"
	"agentdeck/ui/reflow"
)

// peekEvery is the pause between looks at a screen that is shown.
const peekEvery = 250 * time.Millisecond

// view is one session's screen, question or held request.
type view struct {
	answer.Guard
	err error
	// scroll is how many rows it is moved from where it starts: a screen's foot, or a question's top.
	scroll int
	// lastMail is the id of the newest message that it shows, if it shows mail.
	lastMail int64
}

func (m *model) peek(v *view) tea.Cmd {
	if v != m.view {
		return nil
	}
	if m.entries[m.cursor].mail {
		return func() tea.Msg { return m.readMail(v) }
	}
	id := m.entries[m.cursor].ID
	return func() tea.Msg {
		peek, err := m.source.Peek(m.ctx, id)
		return peeked{view: v, peek: peek, err: err}
	}
}

func (m *model) showPeek(p peeked) tea.Cmd {
	v := p.view
	if v != m.view {
		return nil
	}
	next := after(peekEvery, peekDue{view: v})
	v.err = p.err
	v.lastMail = p.lastMail
	changed := v.Show(p.peek, time.Now())
	if changed {
		v.scroll = 0
		return tea.Batch(next, redrawWhenSettled())
	}
	return next
}

func redrawWhenSettled() tea.Cmd { return after(answer.Settle, settled{}) }

// countSeen notes which rows of a dialog are now on show.
func (m *model) countSeen() {
	v := m.view
	if v == nil || !v.Open() {
		return
	}
	_, rows, first := m.viewPage()
	height := m.bodyHeight()
	first = clamp(first, len(rows)-height)
	if !m.largeEnough() {
		height = 0
	}
	peek := v.Peek()
	top := clamp(reflow.RowOf(peek.Text, peek.Top, m.inner()), len(rows))
	v.See(rows[top:], first-top, height)
}

// answerable reports whether a digit would now pick one of the view's options, or its rule could be confirmed.
func (m *model) answerable() bool {
	return !m.busy && m.largeEnough() && m.view.Ready(time.Now())
}
