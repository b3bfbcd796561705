//go:build !darwin || cgo

package peek

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"agentdeck/ui/window/kit"
)

const (
	optionGap = 6
	// maxOptionLines bounds the room that the buttons take from the text.
	maxOptionLines = 3
	minOptionWidth = 88
	// shortOption is the widest that a button is when the smallest window has three on a line.
	shortOption = 210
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
	// lettered is set where a label may be cut off. Each then has a letter, by which the text lists it whole.
	lettered bool
}

func newOptions(env *kit.Env) *options {
	o := &options{env: env}
	o.box = container.New(optionLayout{o})
	o.ExtendBaseWidget(o)
	return o
}

func (o *options) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(o.box) }

func (o *options) perLine() int { return max(1, (len(o.choices)+maxOptionLines-1)/maxOptionLines) }

// set starts with every button disabled.
func (o *options) set(choices []choice) {
	o.choices = choices
	o.buttons = nil
	o.box.Objects = nil
	room := float32(shortOption*maxOptionLines/o.perLine() - 3*optionGap)
	o.lettered = slices.ContainsFunc(choices, func(c choice) bool { return kit.Body.Measure(c.label).Width > room })
	for i, c := range choices {
		b := o.env.Button(o.letter(i)+c.label, c.refusal, c.choose)
		if o.lettered && c.refusal == "" {
			b.Tip = c.label
		}
		b.SetEnabled(c.unguarded)
		o.buttons = append(o.buttons, b)
		o.box.Objects = append(o.box.Objects, b)
	}
	o.Refresh()
}

func (o *options) letter(i int) string {
	if !o.lettered {
		return ""
	}
	return string(rune('A'+i)) + ": "
}

// spelledOut returns the lines that follow a question, if its buttons have no room for their labels.
func (o *options) spelledOut() string {
	if !o.lettered {
		return ""
	}
	lines := []string{"\n"}
	for i, c := range o.choices {
		lines = append(lines, o.letter(i)+c.label)
	}
	return strings.Join(lines, "\n")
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
	const line = (shortOption + optionGap) * maxOptionLines
	widest := line/float32(l.perLine()) - optionGap
	var x, y float32
	for i, b := range l.buttons {
		width := min(max(b.MinSize().Width, minOptionWidth), widest)
		if x+width > line {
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
