//go:build !darwin || cgo

package kit

import (
	"sort"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Wrapped is text in a style that takes as many lines as it needs, with no padding. Empty, it takes no room.
type Wrapped struct {
	widget.BaseWidget
	text  string
	style Style
}

// NewWrapped returns text that wraps.
func NewWrapped(text string, style Style) *Wrapped {
	w := &Wrapped{text: text, style: style}
	w.Hidden = text == ""
	w.ExtendBaseWidget(w)
	return w
}

// SetText repaints only if that changes it.
func (w *Wrapped) SetText(text string) { w.Set(text, w.style) }

// Set is [Wrapped.SetText] with a style.
func (w *Wrapped) Set(text string, style Style) {
	if text == w.text && style == w.style {
		return
	}
	w.text = text
	w.style = style
	w.Hidden = text == ""
	w.Refresh()
	repaint(w)
}

// CreateRenderer implements [fyne.Widget].
func (w *Wrapped) CreateRenderer() fyne.WidgetRenderer {
	var lines []string
	wrappedAt := float32(-1)
	lineHeight := func() float32 { return w.style.Measure("M").Height }
	r := new(Renderer)
	r.Style = func() { wrappedAt = -1 }
	r.Place = func(size fyne.Size) {
		if size.Width == wrappedAt || size.Width <= 0 {
			return
		}
		wrappedAt = size.Width
		lines = w.style.wrap(w.text, size.Width)
		r.Parts = nil
		for i, text := range lines {
			line := NewText(text, w.style)
			Put(line, 0, float32(i)*lineHeight(), size.Width, lineHeight())
			r.Parts = append(r.Parts, line)
		}
		repaint(w) // so that the window makes room for another number of lines
	}
	r.Least = func() fyne.Size { return fyne.NewSize(0, float32(max(1, len(lines)))*lineHeight()) }
	return r
}

// wrap breaks text into lines that fit width.
func (s Style) wrap(text string, width float32) (lines []string) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		rest := []rune(paragraph)
		for len(rest) > 0 {
			end := s.lineEnd(rest, width)
			lines = append(lines, strings.TrimRight(string(rest[:end]), " "))
			rest = []rune(strings.TrimLeft(string(rest[end:]), " "))
		}
	}
	return lines
}

// lineEnd returns how many characters go on a line: at least one, and whole words where it can.
func (s Style) lineEnd(text []rune, width float32) int {
	if s.Measure(string(text)).Width <= width {
		return len(text)
	}
	fitting := sort.Search(len(text), func(n int) bool { return s.Measure(string(text[:n+1])).Width > width })
	for end := fitting; end > 0; end-- {
		if mayBreak(text[end-1], text[end]) {
			return end
		}
	}
	return max(1, fitting)
}

// mayBreak reports whether a line may end between two characters. Chinese has no spaces, and its punctuation starts no line.
func mayBreak(before, after rune) bool {
	const closing, opening = "，。；：、？！）”…", "（“"
	if strings.ContainsRune(closing, after) || strings.ContainsRune(opening, before) {
		return false
	}
	return before == ' ' || after == ' ' || strings.ContainsRune(closing, before) || isHan(before) || isHan(after)
}
