//go:build !darwin || cgo

package settings

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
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
		var keys []string
		for _, change := range changes {
			keys = append(keys, session.PrintablePath(change.Key))
		}
		review := p.Button(p.Tr("Review…"), "", func() { p.askApproval(changes) })
		review.Kind = kit.Primary
		text := kit.Column(0, kit.Clipped(p.Tr("Changed settings wait for your approval"), kit.Strong), kit.Clipped(strings.Join(keys, ", "), kit.Small))
		return container.NewStack(kit.NewBox(kit.ColorCard, theme.ColorNameWarning, 8), kit.Inset(kit.Fill(0, text, review), 12, 8))
	})
	p.withConfig(func(c *local.Config) { slot.Show(c.Waiting) })
	return slot.Object
}

// askApproval shows the changes whole, and approves exactly those.
func (p *pane) askApproval(changes []protocol.ConfigChange) {
	var rows []fyne.CanvasObject
	for _, change := range changes {
		row := kit.Column(1, kit.NewWrapped(session.PrintablePath(change.Key), kit.Strong))
		if change.From != "" {
			row.Add(kit.NewWrapped(p.Tr("Was: {value}", session.PrintableLines(change.From)), kit.Muted))
		}
		row.Add(kit.NewWrapped(p.Tr("Becomes: {value}", session.PrintableLines(change.To)), kit.Body))
		rows = append(rows, row)
	}
	const narrowest, tallest = 500, 210
	card := kit.Rows(rows...)
	card.Resize(fyne.NewSize(narrowest, tallest)) // its height is known only once its text has wrapped
	scroll := container.NewVScroll(container.NewVBox(card))
	scroll.SetMinSize(fyne.NewSize(0, min(tallest, card.MinSize().Height)))
	p.Confirm(kit.Confirmation{
		Title: p.Tr("Approve these changes?"),
		Text: p.Tr("They widen what may happen on this machine, so they take effect only once you approve. Approve only what you changed yourself. " +
			"Text that can be a secret is hidden; the config file has it."),
		Body:   scroll,
		Action: p.Tr("Approve"),
		OnConfirm: func() {
			kit.Call(p.Lasting(), local.Approve, changes, func(c local.Config, err error) {
				if err != nil {
					p.Fail(err)
					return
				}
				p.screen.setConfig(c)
				p.Say(p.Tr("Approved"))
			})
		},
	})
}
