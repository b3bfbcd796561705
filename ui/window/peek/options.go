//go:build !darwin || cgo

package peek

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"agentdeck/ui/reflow"
	"agentdeck/ui/window/kit"
)

const (
	optionGap = 6
	// maxOptionLines bounds the room that the buttons take from the text.
	maxOptionLines = 3
	minOptionWidth = 88
	// optionLine is the width that the smallest window has for them.
	optionLine = 650
)

// choice is one button.
type choice struct {
	label  string
	choose func()
	// refusal, if set, says why it cannot be chosen here.
	refusal string
	// unguarded is for one that answers nothing.
	unguarded bool
	// apart puts it at the end of its line, away from the button that led to it.
	apart bool
}

// options are the buttons below a dialog, on as many lines as they need.
type options struct {
	widget.BaseWidget
	env     *kit.Env
	box     *fyne.Container
	choices []choice
	buttons []*kit.Button
	// listed has the labels that no button has room for. Such a button has a letter, by which the text lists its label whole.
	listed []string
}

func newOptions(env *kit.Env) *options {
	o := &options{env: env}
	o.box = container.New(optionLayout{o})
	o.ExtendBaseWidget(o)
	return o
}

func (o *options) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(o.box) }

// set starts with every button disabled. It cuts no label short.
func (o *options) set(choices []choice) {
	o.choices = choices
	o.buttons = nil
	o.box.Objects = nil
	for _, c := range choices {
		b := o.env.Button(c.label, c.refusal, c.choose)
		b.SetEnabled(c.unguarded)
		o.buttons = append(o.buttons, b)
		o.box.Objects = append(o.box.Objects, b)
	}
	room := float32(optionLine)
	if o.box.MinSize().Height > maxOptionLines*(kit.ButtonHeight+optionGap) {
		perLine := (len(choices) + maxOptionLines - 1) / maxOptionLines
		room = float32(optionLine/perLine - optionGap)
	}
	o.listed = nil
	for i, b := range o.buttons {
		if b.MinSize().Width > room {
			b.Tip = cmp.Or(b.Tip, b.Label)
			b.SetLabel(o.env.Tr("Option {letter}", string(rune('A'+i))))
			o.listed = append(o.listed, b.Label+": "+choices[i].label)
		}
	}
	o.Refresh()
}

// spelledOut returns the rows that follow a request, if a button has no room for its label.
func (o *options) spelledOut(columns int) []row {
	if o.listed == nil {
		return nil
	}
	return plainRows(reflow.Wrap("\n"+strings.Join(o.listed, "\n"), columns))
}

func (o *options) enable(ready bool) {
	for i, c := range o.choices {
		o.buttons[i].SetEnabled(c.unguarded || ready && c.refusal == "")
	}
}

// optionLayout fills lines from the left. It breaks them for the smallest window, so that its height does not depend on the width.
type optionLayout struct{ *options }

func (l optionLayout) MinSize([]fyne.CanvasObject) fyne.Size {
	height := l.arrange(0, func(*kit.Button, float32, float32, float32) {})
	return fyne.NewSize(0, height)
}

func (l optionLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	l.arrange(size.Width, func(b *kit.Button, x, y, width float32) { kit.Put(b, x, y, width, kit.ButtonHeight) })
}

func (l optionLayout) arrange(room float32, put func(b *kit.Button, x, y, width float32)) (height float32) {
	var x, y float32
	for i, b := range l.buttons {
		width := max(b.MinSize().Width, minOptionWidth)
		if x > 0 && x+width > optionLine {
			x = 0
			y += kit.ButtonHeight + optionGap
		}
		if l.choices[i].apart {
			x = max(x, room-width)
		}
		put(b, x, y, width)
		x += width + optionGap
		height = y + kit.ButtonHeight
	}
	return height
}
