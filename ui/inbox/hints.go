package inbox

import (
	"fmt"
	"slices"
	"strings"

	"agentdeck/core/session"
	"agentdeck/ui/answer"
)

// hint is a key and what it does.
type hint struct{ key, does string }

// hints lists the keys, those that matter most first.
func (m *model) hints() (hints []hint) {
	e, chosen := m.chosen()
	postpone := []hint{{key: "i", does: "ignore"}, {key: "s", does: "snooze"}}
	switch {
	case e.mail:
		return m.mailHints()
	case m.view != nil:
		return m.viewHints(e, postpone)
	case chosen && e.Asks:
		hints = append([]hint{{key: "enter", does: "read"}}, postpone...)
	case chosen && e.Held:
		hints = append([]hint{{key: "enter", does: "jump"}, {key: "space", does: "read"}}, postpone...)
	case chosen:
		hints = append([]hint{{key: "enter", does: "jump"}, {key: "space", does: "screen"}}, postpone...)
	}
	if m.hidden > 0 {
		hints = append(hints, hint{key: "a", does: fmt.Sprint(m.hidden, " hidden")})
	}
	return append(hints, hint{key: "q", does: "quit"})
}

// viewHints is [model.hints] for a view, with those that put its alert off.
func (m *model) viewHints(e entry, postpone []hint) (hints []hint) {
	v := m.view
	scroll := []hint{{key: "↑↓", does: "scroll"}}
	switch {
	case !v.Open():
	case !m.largeEnough():
		hints = []hint{{does: "too small to answer"}}
	case v.Unseen() > 0:
		hints = []hint{{key: "↑↓", does: fmt.Sprintf("see %d more to answer", v.Unseen())}}
		scroll = nil
	case m.answerable() && v.Confirming():
		hints = []hint{{key: answer.ConfirmKey, does: "add the rule"}}
	case m.answerable():
		hints = []hint{{key: fmt.Sprint("1-", min(len(v.Peek().Options), session.MaxOptions)), does: "answer"}}
	}
	hints = append(hints, hint{key: "esc", does: "back"})
	if !e.answeredHere() {
		hints = append(hints, hint{key: "enter", does: "jump"})
	}
	return slices.Concat(hints, postpone, scroll)
}

// help is as many hints as fit.
func (m *model) help() (row string) {
	for _, h := range m.hints() {
		more := strings.TrimSpace(row + "  " + h.key + " " + faint.on(h.does))
		if row != "" && cells(more) > m.inner() {
			break
		}
		row = more
	}
	return row
}

func (m *model) mailHints() []hint {
	if m.view == nil {
		return []hint{{key: "enter", does: "read"}, {key: "q", does: "quit"}}
	}
	return []hint{{key: "esc", does: "back"}, {key: "d", does: "delete these"}, {key: "↑↓", does: "scroll"}}
}
