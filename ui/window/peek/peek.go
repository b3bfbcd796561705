//go:build !darwin || cgo

// Package peek is the window's pages that show an agent's text: a session's screen, question or held request,
// a task's log and result, and the person's mail. Each asks for that only while it is open, and keeps nothing.
package peek

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"agentdeck/core/session"
	"agentdeck/ui/reflow"
	"agentdeck/ui/window/kit"
)

// Page returns the page for a session, or for [session.Human], the mail.
func Page(id string) kit.NewScreen {
	return func(env *kit.Env) kit.Screen {
		if id == session.Human {
			return newMailPage(env)
		}
		env.TurnDeckTo(id) // so that its keys act on the session that is shown
		if s := env.Status.Find(id); s != nil && s.Task != "" {
			return newTaskPage(env, s)
		}
		return newSessionPage(env, id)
	}
}

// reading is what the pages share: a text that has the keyboard, with something below it.
type reading struct {
	env     *kit.Env
	view    *textView
	content fyne.CanvasObject
}

func newReading(env *kit.Env, layOut func(columns int) []row, below fyne.CanvasObject) reading {
	view := newTextView(env, layOut)
	return reading{env: env, view: view, content: kit.Inset(container.NewBorder(nil, below, nil, nil, view), kit.Margin, 0)}
}

func (r reading) Content() fyne.CanvasObject { return r.content }

func (r reading) FirstFocus() fyne.Focusable { return r.view }

func (r reading) OtherKey(key *fyne.KeyEvent) { r.view.scrollByKey(key) }

// remark returns the rows of something that AgentDeck itself says.
func remark(text string, columns int) []row {
	rows := plainRows(reflow.Wrap(session.PrintableLines(text), columns))
	for i := range rows {
		rows[i].remark = true
	}
	return rows
}
