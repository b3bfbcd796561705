//go:build !darwin || cgo

package deckview

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"agentdeck/core/deck"
	"agentdeck/ui/window/kit"
)

// The least size of a key.
const keyWidth, keyHeight = 132, 50

// key is one of the deck's buttons, with what it does in words. The keyboard works it by its digit, so it takes no focus.
type key struct {
	widget.BaseWidget
	env     *kit.Env
	presses *Presses
	button  deck.Button
	legend  legend
	hovered bool
	grabbed bool // the pointer holds it down
}

func newKey(env *kit.Env, presses *Presses, button deck.Button) *key {
	k := &key{env: env, presses: presses, button: button}
	k.ExtendBaseWidget(k)
	return k
}

func (k *key) setLegend(l legend) {
	if l == k.legend {
		return
	}
	k.legend = l
	k.Refresh()
	if k.hovered { // its tooltip is about the last page
		k.env.HideTip()
	}
}

func (k *key) move(m deck.Motion) {
	if k.presses.Move(k.button, m) {
		k.Refresh()
	}
}

func (k *key) release(m deck.Motion) {
	if k.grabbed {
		k.grabbed = false
		k.move(m)
	}
}

func (k *key) MouseDown(e *desktop.MouseEvent) {
	if e.Button == desktop.MouseButtonPrimary {
		k.env.HideTip()
		k.grabbed = true
		k.move(deck.Down)
	}
}

func (k *key) MouseUp(e *desktop.MouseEvent) {
	if e.Button == desktop.MouseButtonPrimary {
		k.release(deck.Up)
	}
}

func (k *key) MouseIn(*desktop.MouseEvent) {
	k.hovered = true
	k.Refresh()
	k.env.ShowTip(k, k.legend.tip)
}

func (*key) MouseMoved(*desktop.MouseEvent) {}

// MouseOut cancels, because a release outside the widget is never reported.
func (k *key) MouseOut() {
	k.hovered = false
	k.release(deck.Cancel)
	k.Refresh()
	k.env.HideTip()
}

func (k *key) CreateRenderer() fyne.WidgetRenderer {
	const radius, badgeSize, left = 8, 20, 34
	face := kit.NewBox("", "", radius)
	shade := kit.NewBox(theme.ColorNameHover, "", radius)
	badge := kit.NewBox(theme.ColorNameBackground, theme.ColorNameInputBorder, 5)
	digitStyle := kit.Strong
	digitStyle.Align = fyne.TextAlignCenter
	digit := kit.NewText(strconv.Itoa(int(k.button)), digitStyle)
	tap := kit.NewText("", kit.Strong)
	hold := kit.NewText("", kit.Small)
	tapSign, holdSign := newSign(), newSign()
	r := &kit.Renderer{Parts: []fyne.CanvasObject{face, shade, badge, digit, tap, hold, tapSign, holdSign}}
	r.Style = func() {
		fill, ink, lesser := k.colors()
		face.SetColors(fill, theme.ColorNameInputBorder)
		shade.Hidden = !k.hovered || fill != theme.ColorNameButton
		tap.Set(k.legend.tap, kit.Strong.In(ink))
		hold.Set(k.legend.more, kit.Small.In(lesser))
		tapSign.Image = drawSign(k.legend.tapSign, ink)
		holdSign.Image = drawSign(k.legend.holdSign, lesser)
	}
	r.Place = func(size fyne.Size) {
		const line, widestLabel = 18, 110
		face.Resize(size)
		shade.Resize(size)
		kit.Put(badge, 8, (size.Height-badgeSize)/2, badgeSize, badgeSize)
		kit.Put(digit, 8, (size.Height-badgeSize)/2, badgeSize, badgeSize)
		top := (size.Height - line) / 2
		if hold.Text() != "" {
			top -= line / 2
		}
		kit.Put(tap, left, top, size.Width-left-4, line)
		kit.Put(hold, left, top+line, size.Width-left-4, line)
		signLeft := size.Width - signSize - 12
		tapSign.Hidden = signLeft < left+widestLabel
		holdSign.Hidden = tapSign.Hidden
		kit.Put(tapSign, signLeft, top+(line-signSize)/2, signSize, signSize)
		kit.Put(holdSign, signLeft, top+line+(line-signSize)/2, signSize, signSize)
	}
	return r.Styled()
}

func (k *key) colors() (fill, ink, lesser fyne.ThemeColorName) {
	switch {
	case k.presses.Held()[k.button]:
		return kit.ColorHeld, kit.ColorOnHeld, kit.ColorOnHeld
	case k.legend.tapWorks:
		return theme.ColorNameButton, theme.ColorNameForeground, kit.ColorMuted
	case k.legend.holdWorks:
		return theme.ColorNameButton, theme.ColorNameDisabled, theme.ColorNameForeground
	}
	return theme.ColorNameDisabledButton, theme.ColorNameDisabled, theme.ColorNameDisabled
}
