//go:build !darwin || cgo

package kit

import (
	"sort"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Style is how a line of text looks.
type Style struct {
	Size  fyne.ThemeSizeName
	Color fyne.ThemeColorName
	Bold  bool
	Mono  bool
	Align fyne.TextAlign
}

// The styles.
var (
	Body    = Style{Size: theme.SizeNameText, Color: theme.ColorNameForeground}
	Strong  = Style{Size: theme.SizeNameText, Color: theme.ColorNameForeground, Bold: true}
	Muted   = Style{Size: theme.SizeNameText, Color: ColorMuted}
	Small   = Style{Size: theme.SizeNameCaptionText, Color: ColorMuted}
	Heading = Style{Size: theme.SizeNameSubHeadingText, Color: theme.ColorNameForeground, Bold: true}
)

// In returns the style in another colour.
func (s Style) In(color fyne.ThemeColorName) Style {
	s.Color = color
	return s
}

// Trailing returns the style, aligned to the right.
func (s Style) Trailing() Style {
	s.Align = fyne.TextAlignTrailing
	return s
}

// Measure returns the room that text takes.
func (s Style) Measure(text string) fyne.Size {
	return fyne.MeasureText(text, theme.Size(s.Size), fyne.TextStyle{Bold: s.Bold, Monospace: s.Mono})
}

// fit ends text with an ellipsis where it would be wider than width.
func (s Style) fit(text string, width float32) string {
	if s.Measure(text).Width <= width+0.5 {
		return text
	}
	runes := []rune(text)
	cut := func(n int) string { return strings.TrimRight(string(runes[:n]), " ·") + "…" }
	tooMany := sort.Search(len(runes), func(n int) bool { return s.Measure(cut(n)).Width > width })
	if tooMany == 0 {
		return ""
	}
	return cut(tooMany - 1)
}

// Text is one line with no padding, in the middle of its height. Given less than its minimum width, it ends in an ellipsis.
type Text struct {
	widget.BaseWidget
	// Shrinks makes its minimum width nothing, so that a long text cannot widen its container.
	Shrinks bool

	text  string
	style Style
}

// NewText returns a line of text.
func NewText(text string, style Style) *Text {
	t := &Text{text: text, style: style}
	t.ExtendBaseWidget(t)
	return t
}

// Text returns all of it, even what is cut off.
func (t *Text) Text() string { return t.text }

// SetText repaints only if that changes it.
func (t *Text) SetText(text string) { t.Set(text, t.style) }

// Set is [Text.SetText] with a style.
func (t *Text) Set(text string, style Style) {
	if text == t.text && style == t.style {
		return
	}
	t.text = text
	t.style = style
	t.Refresh()
}

func (s Style) apply(line *canvas.Text) {
	line.Color = colorOf(s.Color)
	line.TextSize = theme.Size(s.Size)
	line.TextStyle = fyne.TextStyle{Bold: s.Bold, Monospace: s.Mono}
	line.Alignment = s.Align
}

// overstrike is how far apart the two strikes of bold Chinese are: no pixel at a scale of 1, and one at 2.
const overstrike = -0.4

// strikesTwice reports whether text is made bold by drawing it again, since the font for Chinese has one weight.
func (s Style) strikesTwice(text string) bool { return s.Bold && strings.ContainsFunc(text, isHan) }

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

// CreateRenderer implements [fyne.Widget].
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	line, again := new(canvas.Text), new(canvas.Text)
	r := &Renderer{Parts: []fyne.CanvasObject{line, again}}
	r.Style = func() {
		t.style.apply(line)
		t.style.apply(again)
		again.Hidden = !t.style.strikesTwice(t.text)
	}
	r.Place = func(size fyne.Size) {
		line.Text = t.style.fit(t.text, size.Width)
		line.Resize(size)
		if again.Visible() {
			again.Text = line.Text
			Put(again, overstrike, 0, size.Width, size.Height)
		}
	}
	r.Least = func() fyne.Size {
		if t.Shrinks {
			return fyne.NewSize(0, t.style.Measure("M").Height)
		}
		return t.style.Measure(t.text)
	}
	return r.Styled()
}

// Paragraph returns text that wraps.
func Paragraph(text string) *widget.Label {
	label := widget.NewLabel(text)
	label.Wrapping = fyne.TextWrapWord
	return label
}
