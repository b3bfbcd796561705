//go:build !darwin || cgo

package peek

import (
	"slices"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"github.com/charmbracelet/x/ansi"

	"agentdeck/ui/window/kit"
)

const (
	rowHeight = 17
	// textInset is the room around the text. On the right it also holds the scroll bar.
	textInset = 10
)

// row is one line on the page.
type row struct {
	text string
	// remark is set for what AgentDeck says about the text, which an agent's own cannot imitate.
	remark bool
}

func plainRows(lines []string) []row {
	rows := make([]row, len(lines))
	for i, line := range lines {
		rows[i].text = line
	}
	return rows
}

// textView shows an agent's text in a terminal's cells, and draws only the rows that are in view. The arrows scroll it.
type textView struct {
	widget.BaseWidget
	kit.Keyboard
	// layOut returns the rows for a width, in cells.
	layOut func(columns int) []row
	// onMoved, if set, is called when other rows are in view, and onRewrapped before that if they break elsewhere.
	onMoved, onRewrapped func()
	// fromFoot keeps the last row in view, until the person scrolls away from it.
	fromFoot bool

	scroll  *container.Scroll
	page    *fyne.Container
	border  *kit.Box
	rows    []row
	columns int
}

func newTextView(env *kit.Env, layOut func(columns int) []row) *textView {
	v := &textView{Keyboard: env.Keyboard(), layOut: layOut, border: kit.NewBox(kit.ColorScreen, theme.ColorNameInputBorder, 8)}
	v.page = container.New(pageLayout{v})
	v.scroll = container.NewVScroll(v.page)
	v.scroll.OnScrolled = func(fyne.Position) { v.draw() }
	v.ExtendBaseWidget(v)
	return v
}

// pageLayout only says how long the text is. [textView.draw] places it.
type pageLayout struct{ view *textView }

func (l pageLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, l.view.length()) }

func (pageLayout) Layout([]fyne.CanvasObject, fyne.Size) {}

func (v *textView) length() float32 { return float32(len(v.rows)) * rowHeight }

func cellWidth() float32 {
	const sample = "MMMMMMMMMMMMMMMMMMMM"
	return kit.Style{Size: theme.SizeNameCaptionText, Mono: true}.Measure(sample).Width / float32(len(sample))
}

func (v *textView) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Renderer{Parts: []fyne.CanvasObject{v.border, v.scroll}, Place: func(size fyne.Size) {
		if size == v.border.Size() {
			return
		}
		atFoot := v.atFoot()
		v.border.Resize(size)
		kit.Put(v.scroll, textInset, textInset/2, max(0, size.Width-textInset-2), max(0, size.Height-textInset))
		columns := max(1, int((size.Width-3*textInset)/cellWidth()))
		if columns != v.columns && v.onRewrapped != nil {
			v.onRewrapped()
		}
		v.columns = columns
		v.setRows(v.layOut(columns), atFoot)
	}}
}

// update takes the text anew, and repaints only if that changes it.
func (v *textView) update() {
	if v.columns == 0 {
		return
	}
	if rows := v.layOut(v.columns); !slices.Equal(rows, v.rows) {
		v.setRows(rows, v.atFoot())
	}
}

// restart is [textView.update] for another text, which is read from its top or its foot.
func (v *textView) restart(fromFoot bool) {
	v.fromFoot = fromFoot
	v.scroll.Offset.Y = 0
	if v.columns > 0 {
		v.setRows(v.layOut(v.columns), true)
	}
}

func (v *textView) atFoot() bool {
	return v.scroll.Offset.Y+v.scroll.Size().Height >= v.length()-rowHeight/2
}

func (v *textView) setRows(rows []row, wasAtFoot bool) {
	v.rows = rows
	offset := v.scroll.Offset.Y
	if v.fromFoot && wasAtFoot {
		offset = v.length()
	}
	v.scrollTo(offset)
}

func (v *textView) scrollTo(offset float32) {
	kit.ScrollTo(v.scroll, offset)
	v.draw()
}

// inView returns the rows that are wholly in view.
func (v *textView) inView() (first, count int) {
	const slack = 1 // a row has no ink on its edges
	top := v.scroll.Offset.Y
	first = int((top + rowHeight - slack) / rowHeight)
	end := int((top + v.scroll.Size().Height + slack) / rowHeight)
	return first, max(0, end-first)
}

func (v *textView) draw() {
	first, count := v.inView()
	cell := cellWidth()
	v.page.Objects = nil
	for i := max(0, first-1); i < min(len(v.rows), first+count+1); i++ {
		v.page.Objects = append(v.page.Objects, v.rows[i].draw(float32(i)*rowHeight, cell)...)
	}
	canvas.Refresh(v.page)
	if v.onMoved != nil {
		v.onMoved()
	}
}

func (r row) draw(top, cell float32) (texts []fyne.CanvasObject) {
	ink := theme.ColorNameForeground
	if r.remark {
		ink = theme.ColorNamePrimary
	}
	end := 0
	for _, run := range runs(lookAlikes.Replace(r.text)) {
		end += ansi.StringWidth(run)
		run = strings.TrimLeft(run, " ")
		if run == "" {
			continue
		}
		cells := ansi.StringWidth(run)
		text := &canvas.Text{Text: run, Color: theme.Color(ink), TextSize: theme.CaptionTextSize(), TextStyle: fyne.TextStyle{Monospace: true}}
		kit.Put(text, float32(end-cells)*cell, top, float32(cells)*cell, rowHeight)
		texts = append(texts, text)
	}
	return texts
}

// lookAlikes stand in for signs that CLIs draw, and that few fonts have.
var lookAlikes = strings.NewReplacer("⎿", "└", "⏺", "●", "⏵", "▸", "⏸", "‖")

// runs splits a row wherever the font may change. Each run then starts in its own cell, so that no wide glyph can push text out of sight.
func runs(text string) (all []string) {
	start := 0
	last := monospaced
	for i, r := range text {
		kind := kindOf(r)
		if kind == joining {
			continue
		}
		if i > start && (kind != last || kind == symbol) {
			all = append(all, text[start:i])
			start = i
		}
		last = kind
	}
	return append(all, text[start:])
}

type runeKind int

const (
	monospaced runeKind = iota
	han
	symbol
	joining
)

func kindOf(r rune) runeKind {
	switch {
	case r <= unicode.MaxLatin1, r >= '─' && r <= '▟':
		return monospaced
	case unicode.IsMark(r):
		return joining
	case unicode.Is(unicode.Han, r), r >= 0x3000 && r <= 0x30ff, r >= 0xff00 && r <= 0xff60:
		return han
	}
	return symbol
}

func (v *textView) FocusGained() {}

func (v *textView) FocusLost() {}

func (v *textView) TypedKey(key *fyne.KeyEvent) {
	if !v.scrollByKey(key) {
		v.Keyboard.TypedKey(key)
	}
}

// scrollByKey reports whether the key is one that scrolls.
func (v *textView) scrollByKey(key *fyne.KeyEvent) bool {
	return kit.ScrollByKey(v.scroll, key, rowHeight)
}
