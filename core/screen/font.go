package screen

import (
	"sort"
	"unicode"

	"agentdeck/assets"
)

// LineHeight is the height of a line of text. Chinese fills it, and capitals
// leave a row free above and below.
const LineHeight = assets.GlyphRows

// glyph is a record of [assets.Glyphs].
type glyph string

// blank takes no room.
const blank glyph = "\x00\x00\x00"

func record(i int) glyph { return glyph(assets.Glyphs[i*assets.GlyphBytes:][:assets.GlyphBytes]) }

func (g glyph) code() rune   { return rune(g[0])<<8 | rune(g[1]) }
func (g glyph) advance() int { return int(g[2]) }

// column returns the pixels of one column, with bit 0 on top. It is empty outside the glyph.
func (g glyph) column(x int) uint32 {
	if x < 0 || x >= g.advance() {
		return 0
	}
	upperRows := uint32(g[3+x])
	lastRow := uint32(g[assets.GlyphBytes-2])<<8 | uint32(g[assets.GlyphBytes-1])
	lastPixel := (lastRow >> x) & 1
	return upperRows | lastPixel<<8
}

// lookup returns the glyph of r, or a stand-in if the font lacks it.
func lookup(r rune) glyph {
	if ' ' <= r && r <= '~' {
		return record(int(r - ' ')) // the table starts with these
	}
	count := len(assets.Glyphs) / assets.GlyphBytes
	i := sort.Search(count, func(i int) bool { return record(i).code() >= r })
	if i < count && record(i).code() == r {
		return record(i)
	}
	switch {
	case unicode.IsSpace(r):
		return lookup(' ')
	case unicode.In(r, unicode.Mn, unicode.Cf): // accents, joiners and variation selectors
		return blank
	}
	return lookup(unicode.ReplacementChar)
}

// Measure is the width of text in pixels, with the gap that follows its last letter.
func Measure(text string) int {
	width := 0
	for _, r := range text {
		width += lookup(r).advance()
	}
	return width
}

// Cut splits text after as many characters as fit in width.
func Cut(text string, width int) (head, rest string) {
	for i, r := range text {
		width -= lookup(r).advance()
		if width < 0 {
			return text[:i], text[i:]
		}
	}
	return text, ""
}
