//go:build !darwin || cgo

package sessions

import (
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"agentdeck/ui/window/kit"
)

// badge shows a [mark].
type badge struct {
	tip  *kit.Tipped
	box  *kit.Box
	text *kit.Text
}

func newBadge(env *kit.Env) *badge {
	b := &badge{box: kit.NewBox("", "", 4), text: kit.NewText("", kit.Small)}
	b.tip = env.Tip(container.NewStack(b.box, kit.Inset(b.text, 5, 0)), "")
	return b
}

func (b *badge) set(m mark) {
	border := m.color
	if border == kit.ColorMuted {
		border = theme.ColorNameInputBorder
	}
	b.box.SetColors("", border)
	b.text.Set(m.text, kit.Small.In(m.color))
	b.tip.Tip = m.tip
}
