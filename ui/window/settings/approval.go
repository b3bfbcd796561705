//go:build !darwin || cgo

package settings

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
	"agentdeck/ui/window/kit"
)

// approvals is a card above every pane, while changes wait. They are approved only in a dialog, which a later edit cannot change.
func (p *pane) approvals() fyne.CanvasObject {
	slot := kit.NewSlot(func(changes []protocol.ConfigChange) fyne.CanvasObject {
		if len(changes) == 0 {
			return nil
		}
		summary := p.Tr("Proposed: {change}", meaning(p.Language, changes[0].Key))
		if len(changes) > 1 {
			summary = p.Tr("{count} changes", len(changes))
		}
		review := p.Button(p.Tr("Review…"), "", func() { p.askApproval(changes) })
		review.Kind = kit.Primary
		text := kit.Column(0, kit.Clipped(p.Tr("Changed settings wait for your approval"), kit.Strong), kit.Clipped(summary, kit.Small))
		return container.NewStack(kit.NewBox(kit.ColorCard, theme.ColorNameWarning, 8), kit.Inset(kit.Fill(0, text, review), 12, 8))
	})
	p.withConfig(func(c *local.Config) { slot.Show(c.Waiting) })
	return slot.Object
}

// askApproval shows the changes whole, and approves exactly those.
func (p *pane) askApproval(changes []protocol.ConfigChange) {
	var rows []fyne.CanvasObject
	for _, change := range changes {
		rows = append(rows, p.changeRow(change))
	}
	const narrowest, tallest = 510, 300
	list := container.New(layout.NewCustomPaddedLayout(2, 2, 1, 8), kit.Rows(rows...)) // clear of the scroll bar
	height := kit.HeightAt(narrowest, list)
	scroll := p.Scroll(container.NewVBox(list))
	scroll.SetMinSize(fyne.NewSize(0, min(tallest, height+2)))
	title := p.Tr("Approve this change?")
	if len(changes) > 1 {
		title = p.Tr("Approve these {count} changes?", len(changes))
	}
	var closeDialog func()
	closeDialog = p.Confirm(kit.Confirmation{
		Title:     title,
		Text:      p.Tr("The config file now allows more than before. That takes effect only once you approve it. Approve only what you changed yourself."),
		Body:      scroll,
		Scroll:    scroll,
		MustRead:  true,
		Other:     p.rejection(changes, func() { closeDialog() }),
		Decline:   p.Tr("Not now"),
		Action:    p.Tr("Approve"),
		Dangerous: true,
		OnConfirm: func() {
			kit.Call(p.Lasting(), local.Approve, changes, func(c local.Config, err error) { p.settle(c, err, p.Tr("Approved")) })
		},
	})
}

func (p *pane) changeRow(change protocol.ConfigChange) fyne.CanvasObject {
	row := kit.Column(2, kit.NewWrapped(meaning(p.Language, change.Key), kit.Strong))
	if change.From != "" {
		row.Add(kit.NewWrapped(p.Tr("Was: {value}", spell(change.From)), kit.Muted))
		row.Add(kit.NewWrapped(p.Tr("Becomes: {value}", spell(change.To)), kit.Body))
	} else if change.To != "true" {
		row.Add(kit.NewWrapped(spell(change.To), kit.Body))
	}
	if !local.Rejectable(change) {
		row.Add(kit.NewWrapped(p.Tr("AgentDeck cannot undo this one. If it is not yours, edit {key} by hand.", session.PrintablePath(change.Key)), kit.Small))
	}
	if strings.Contains(change.Key+change.To, "…") {
		open := p.Button(p.Tr("See it in the file"), "", func() { p.openFile(local.OpenConfig) })
		row.Add(kit.Fill(0, kit.NewWrapped(p.Tr("What could be a secret is left out, and shown as “…”."), kit.Small), open))
	}
	return row
}

// rejection returns the button that takes out of the file those of the changes that can be, or if none can, opens the file.
func (p *pane) rejection(changes []protocol.ConfigChange, closeDialog func()) *kit.Button {
	unwanted := slices.DeleteFunc(slices.Clone(changes), func(c protocol.ConfigChange) bool { return !local.Rejectable(c) })
	if len(unwanted) == 0 {
		return p.Button(p.Tr("Open the config file"), "", func() {
			closeDialog()
			p.openFile(local.OpenConfig)
		})
	}
	label := p.Tr("Reject and undo")
	if len(unwanted) < len(changes) {
		label = p.Tr("Undo the {count} that can be undone", len(unwanted))
	}
	return p.Button(label, "", func() {
		closeDialog()
		kit.Call(p.Lasting(), local.EditConfig, local.Edit{Reject: unwanted}, func(c local.Config, err error) {
			p.settle(c, err, p.Tr("Taken out of the config file"))
		})
	})
}

func (p *pane) settle(c local.Config, err error, outcome string) {
	if err != nil {
		p.Fail(err)
		return
	}
	p.screen.setConfig(c)
	p.Say(outcome)
}
