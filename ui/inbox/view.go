package inbox

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentdeck/core/session"
)

// peekEvery is the pause between looks at a screen that is shown.
const peekEvery = 250 * time.Millisecond

// view is one session's screen or question.
type view struct {
	session.Peek
	err error
	// changed is when its dialog last did, or a key was pressed too early for it.
	changed time.Time
	// scroll is how many rows it is moved from where it starts: a screen's foot, or a question's top.
	scroll int
	// seen has the rows, counted from the dialog's top, that have been on show. unseen is how many others have text.
	seen   map[int]bool
	unseen int
}

func (m *model) peek(v *view) tea.Cmd {
	if v != m.view {
		return nil
	}
	id := m.entries[m.cursor].ID
	return func() tea.Msg {
		peek, err := m.source.Peek(m.ctx, id)
		return peeked{view: v, peek: peek, err: err}
	}
}

func (m *model) showPeek(p peeked) tea.Cmd {
	v := p.view
	next := after(peekEvery, peekDue{p.view})
	if v != m.view {
		return nil
	}
	if p.peek.Fingerprint != v.Fingerprint {
		clear(v.seen)
		v.scroll = 0
		next = tea.Batch(next, v.ignoreKeysBriefly())
	}
	v.Peek = p.peek
	v.err = p.err
	return next
}

func (v *view) ignoreKeysBriefly() tea.Cmd {
	v.changed = time.Now()
	return after(settleFor, settled{})
}

// countSeen notes which rows of a dialog are now on show.
func (m *model) countSeen() {
	v := m.view
	if v == nil || len(v.Options) == 0 {
		return
	}
	_, rows, first := m.viewPage()
	height := m.bodyHeight()
	first = clamp(first, len(rows)-height)
	lines := strings.Split(v.Text, "\n")
	top := len(fit(strings.Join(lines[:clamp(v.Top, len(lines))], "\n"), m.inner()))
	v.unseen = 0
	for i := top; i < len(rows); i++ {
		if m.largeEnough() && i >= first && i < first+height {
			v.seen[i-top] = true
		} else if !v.seen[i-top] && rows[i] != "" {
			v.unseen++
		}
	}
}

// answerable reports whether a digit would now pick one of the view's options.
func (m *model) answerable() bool {
	v := m.view
	return len(v.Options) > 0 && !m.busy && time.Since(v.changed) >= settleFor && m.largeEnough() && v.unseen == 0
}
