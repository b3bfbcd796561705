//go:build !darwin || cgo

// Package pieces shows what agentdeck setup does: the CLIs that were found, and the optional pieces. Settings and the welcome both have it.
package pieces

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

// list has a row for each piece.
type list struct {
	env    *kit.Env
	object *fyne.Container
	rows   []*row
}

// Offer returns the optional pieces, each with a button that installs or removes it.
func Offer(env *kit.Env) fyne.CanvasObject {
	l := &list{env: env, object: container.NewStack(note(env.Tr("Looking…")))}
	l.load()
	return l.object
}

func note(text string) fyne.CanvasObject { return kit.Rows(kit.NewWrapped(text, kit.Muted)) }

func (l *list) load() {
	kit.Call(l.env, local.Pieces, protocol.None{}, func(pieces []local.Piece, err error) {
		switch {
		case err != nil:
			l.replace(note(l.env.Error(err)), nil)
		case len(pieces) == 0:
			l.replace(note(l.env.Tr("There is nothing to add on this machine.")), nil)
		default:
			l.show(pieces)
		}
	})
}

func (l *list) replace(content fyne.CanvasObject, rows []*row) {
	l.rows = rows
	l.object.Objects = []fyne.CanvasObject{content}
	l.object.Refresh()
}

// show keeps the rows if it can, and so the keyboard's place.
func (l *list) show(pieces []local.Piece) {
	if len(pieces) != len(l.rows) {
		var rows []*row
		var objects []fyne.CanvasObject
		for range pieces {
			r := l.newRow()
			rows = append(rows, r)
			objects = append(objects, r.object)
		}
		l.replace(kit.Rows(objects...), rows)
	}
	for i, piece := range pieces {
		l.rows[i].show(l.env, piece)
	}
	l.object.Refresh()
}

// change disables the buttons until it is done.
func (l *list) change(piece local.Piece) {
	for _, r := range l.rows {
		r.act.SetEnabled(false)
		r.look.SetEnabled(false)
	}
	kit.Call(l.env.Lasting(), local.ChangePiece, piece, func(pieces []local.Piece, err error) {
		switch {
		case err != nil:
			l.env.Fail(err)
			l.load()
			return
		case piece.Installed:
			l.env.Say(l.env.Tr("Removed"))
		default:
			l.env.Say(strings.TrimSpace(l.env.Tr("Installed.") + " " + l.env.Phrase(piece.Then)))
		}
		l.show(pieces)
	})
}

type row struct {
	object       fyne.CanvasObject
	piece        local.Piece
	title, state *kit.Text
	gives, where *kit.Wrapped
	look, act    *kit.Button
}

func (l *list) newRow() *row {
	r := &row{title: kit.NewText("", kit.Strong), state: kit.Clipped("", kit.Muted), gives: kit.NewWrapped("", kit.Body), where: kit.NewWrapped("", kit.Small)}
	r.act = l.env.Button(" ", "", func() { l.change(r.piece) })
	r.look = l.env.Button(l.env.Tr("Preview"), l.env.Tr("Shows exactly what would be written"), func() { l.preview(r) })
	r.object = kit.Fill(0, kit.Column(1, kit.Fill(1, r.title, r.state), r.gives, r.where), r.look, kit.Wide(76, r.act))
	return r
}

func (r *row) show(env *kit.Env, piece local.Piece) {
	r.piece = piece
	r.title.SetText(titleOf(env, piece))
	r.gives.SetText(env.Tr("You get {gain}.", env.Phrase(piece.Gives)))
	r.where.Set(env.Tr("File that it changes: {path}", session.PrintablePath(piece.File)), kit.Small)
	if !piece.Problem.IsZero() {
		r.where.Set(env.Error(piece.Problem), kit.Small.In(theme.ColorNameError))
	}
	switch {
	case piece.Installed:
		r.state.Set(env.Tr("Installed"), kit.Body.In(theme.ColorNameSuccess))
		r.act.SetLabel(env.Tr("Remove"))
	case piece.Outdated:
		r.state.Set(env.Tr("Out of date"), kit.Body.In(theme.ColorNameWarning))
		r.act.SetLabel(env.Tr("Update"))
	default:
		r.state.SetText("")
		r.act.SetLabel(env.Tr("Install"))
	}
	r.act.SetEnabled(piece.Diff != "")
	r.look.SetEnabled(piece.Diff != "")
}

func titleOf(env *kit.Env, piece local.Piece) string {
	switch piece.Kind {
	case local.Shell:
		return env.Tr("Shell functions for {shell}", piece.Label)
	case local.Integration:
		return env.Tr("Integration for {cli}", piece.Label)
	case local.Login:
		return env.Tr("Start at login")
	case local.Gnome:
		return env.Tr("Extension for GNOME")
	}
	return piece.Label
}

func (l *list) preview(r *row) {
	piece := r.piece
	diff := widget.NewLabelWithStyle(strings.ReplaceAll(strings.TrimSpace(piece.Diff), "\t", "  "), fyne.TextAlignLeading, fyne.TextStyle{Monospace: true})
	scroll := container.NewScroll(diff)
	scroll.SetMinSize(fyne.NewSize(0, min(200, diff.MinSize().Height+8)))
	l.env.Confirm(kit.Confirmation{
		Title:     titleOf(l.env, piece),
		Text:      l.env.Tr("Lines with + are added, and lines with - are taken out. Your own values are hidden."),
		Body:      container.NewStack(kit.NewBox(theme.ColorNameInputBackground, theme.ColorNameInputBorder, 6), scroll),
		Scroll:    scroll,
		Action:    r.act.Label,
		OnConfirm: func() { l.change(piece) },
	})
}

// CLIs returns the list of agentdeck providers: each CLI that is installed with what it gives, and then the others.
func CLIs(env *kit.Env) fyne.CanvasObject {
	object := container.NewStack(note(env.Tr("Looking…")))
	kit.Call(env, local.CLIs, protocol.None{}, func(clis []local.CLI, err error) {
		object.Objects[0] = cliRows(env, clis)
		if err != nil {
			object.Objects[0] = note(env.Error(err))
		}
		object.Refresh()
	})
	return object
}

func cliRows(env *kit.Env, clis []local.CLI) fyne.CanvasObject {
	var rows []fyne.CanvasObject
	var absent []string
	for _, cli := range clis {
		if !cli.Installed {
			absent = append(absent, cli.Label)
			continue
		}
		proof := env.Tr("not tested on the real program")
		if cli.ProvedOn != "" {
			proof = env.Tr("AgentDeck was tested with {version}", cli.ProvedOn)
		}
		gives := env.Tr("In any terminal: {gain}", env.Phrase(cli.InTerminal)) + "\n" + env.Tr("In tmux, or with the shell functions: {gain}", env.Phrase(cli.InTmux))
		rows = append(rows, kit.Column(1,
			kit.Fill(1, kit.NewText(cli.Label, kit.Strong), kit.Clipped(words.Join(cli.Version, proof), kit.Muted)), kit.NewWrapped(gives, kit.Small)))
	}
	if rows == nil {
		rows = append(rows, kit.NewWrapped(env.Tr("No agent CLI was found. Install one, and AgentDeck will watch it with no set-up."), kit.Body))
	}
	if absent != nil {
		rows = append(rows, kit.NewWrapped(env.Tr("Known, but not installed: {clis}", strings.Join(absent, ", ")), kit.Small))
	}
	return kit.Rows(rows...)
}

// TestNotification returns a button that shows one.
func TestNotification(env *kit.Env) *kit.Button {
	return env.Button(env.Tr("Send a test notification"), "", func() {
		kit.Call(env, local.TestNotification, protocol.None{}, func(_ protocol.None, err error) {
			if err != nil {
				env.Fail(err)
				return
			}
			env.Say(env.Tr("Sent. If you saw nothing, check your system's notification settings."))
		})
	})
}
