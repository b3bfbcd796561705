//go:build !darwin || cgo

package settings

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
	"agentdeck/ui/words"
)

const formLabelWidth = 70

// targetKind is what push targets and hosts differ in.
type targetKind struct {
	// table comes before a name in its key.
	table  string
	of     func(*local.Config) []local.Target
	remove func(name string) local.Edit
	// state, if set, says how one that is approved stands. more, if set, is a control that such a one has.
	state func(name string) string
	more  func(name string) fyne.CanvasObject
}

type targetRow struct {
	local.Target
	waits bool
	state string
}

// targets lists the config's push targets, or its hosts.
func (p *pane) targets(kind targetKind) fyne.CanvasObject {
	slot := kit.NewSlot(func(targets []targetRow) fyne.CanvasObject {
		var rows []fyne.CanvasObject
		for _, t := range targets {
			rows = append(rows, p.targetRow(kind, t))
		}
		if rows == nil {
			return nil
		}
		return kit.Rows(rows...)
	})
	p.withConfig(func(c *local.Config) {
		var rows []targetRow
		for _, t := range kind.of(c) {
			row := targetRow{Target: t, waits: waitingFor(c, kind.table+t.Name) != nil}
			if kind.state != nil {
				row.state = kind.state(t.Name)
			}
			rows = append(rows, row)
		}
		slot.Show(rows)
	})
	return slot.Object
}

func (p *pane) targetRow(kind targetKind, t targetRow) fyne.CanvasObject {
	state := kit.NewWrapped(t.state, kit.Small)
	if t.waits {
		state.Set(p.Tr("Off until you approve it"), kit.Small.In(theme.ColorNameWarning))
	}
	row := kit.Fill(0, kit.Column(0, kit.Clipped(t.Name, kit.Strong), kit.Clipped(words.Join(t.Kind, session.PrintablePath(t.Address)), kit.Small), state))
	if kind.more != nil && !t.waits {
		row.Add(kind.more(t.Name))
	}
	row.Add(p.Button(p.Tr("Remove"), "", func() {
		p.Confirm(kit.Confirmation{
			Title: p.Tr("Remove {name}?", t.Name), Text: p.Tr("Its lines are taken out of the config file."), Action: p.Tr("Remove"), Dangerous: true,
			OnConfirm: func() { p.edit(kind.remove(t.Name), "", p.failUnlessNil) },
		})
	}))
	return row
}

// targetForm asks for a new target. After a mistake it opens again, with what was typed.
type targetForm struct {
	*pane
	name, address *kit.Entry
	mistake       *kit.Wrapped
}

// newTargetForm takes the name that is used if none is typed, and an example of an address.
func (p *pane) newTargetForm(name, address string) *targetForm {
	f := &targetForm{pane: p, name: p.Entry(), address: p.Entry(), mistake: kit.NewWrapped("", kit.Body.In(theme.ColorNameError))}
	f.name.SetPlaceHolder(name)
	f.address.SetPlaceHolder(address)
	return f
}

func (f *targetForm) ask(title, text, table string, add func(local.Target) local.Edit, more ...fyne.CanvasObject) {
	fields := []fyne.CanvasObject{kit.Field(formLabelWidth, f.Tr("Address"), f.address), kit.Field(formLabelWidth, f.Tr("Name"), f.name)}
	dialog := kit.Confirmation{Title: title, Text: text, Body: kit.Column(6, append(append(fields, more...), f.mistake)...), Focus: f.address, Action: f.Tr("Add")}
	var closeDialog func()
	dialog.OnConfirm = func() {
		t := local.Target{Name: cmp.Or(strings.TrimSpace(f.name.Text), f.name.PlaceHolder), Address: strings.TrimSpace(f.address.Text)}
		f.edit(add(t), table+t.Name, func(err error) {
			if err == nil || f.Left() {
				f.failUnlessNil(err)
				return
			}
			f.mistake.SetText(f.Error(err))
			closeDialog = f.Confirm(dialog)
		})
	}
	submit := func(string) {
		closeDialog()
		dialog.OnConfirm()
	}
	f.name.OnSubmitted = submit
	f.address.OnSubmitted = submit
	closeDialog = f.Confirm(dialog)
}
