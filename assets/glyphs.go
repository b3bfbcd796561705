// Package assets holds the data that is built into the program.
package assets

import _ "embed" // for the glyph table

//go:generate go run ./mkglyphs

// Glyphs is Deck Glyphs, a one-bit font derived from Fusion Pixel 10px under the
// terms in OFL.txt. It is a run of records in order of code point, made to be
// searched in place:
//
//	2 bytes   the code point, big-endian
//	1 byte    the advance in pixels
//	10 bytes  rows 0 to 7: a byte a column, bit 0 on top
//	2 bytes   row 8: a bit a column, big-endian, bit 0 leftmost
//
//go:embed deckglyphs.bin
var Glyphs string

// The shape of a record in [Glyphs]. The baseline is below row 7.
const (
	GlyphBytes   = 15
	GlyphColumns = 10
	GlyphRows    = 9
)
