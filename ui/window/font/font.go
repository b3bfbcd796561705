//go:build !darwin || cgo

// Package font lets the window draw Chinese on a system that has no font for it.
package font

import (
	_ "embed" // for the font
	"encoding/binary"
	"slices"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

//go:generate ./generate.sh

// han is Han, kana, their punctuation and the space, under the terms in assets/Droid-LICENSE.txt.
// It is not compressed, so a process that never draws it never has it in memory.
//
//go:embed han.ttf
var han []byte

// metrics are those of one of Fyne's own fonts, in han's 256ths of an em.
type metrics struct{ ascent, descent, space int16 }

// Fyne takes a line's height, and a tab's width, from the first font that has a space. So han must have those of the Latin font beside it.
// The monospace line is deeper than Fyne's own, which cuts off an underscore at small sizes.
var (
	proportional = sync.OnceValue(func() fyne.Resource { return hanWith(metrics{ascent: 274, descent: -75, space: 67}) })
	monospace    = sync.OnceValue(func() fyne.Resource { return hanWith(metrics{ascent: 238, descent: -103, space: 154}) })
)

// For returns what a theme gives as its font. That has no Latin letters, which Fyne then takes from its own font of the style.
func For(style fyne.TextStyle) fyne.Resource {
	switch {
	case style.Symbol:
		return theme.DefaultSymbolFont()
	case style.Monospace:
		return monospace()
	}
	return proportional()
}

func hanWith(m metrics) fyne.Resource {
	const ascentAt, descentAt, spaceAt = 4, 6, 4 // the space is glyph 1
	font := slices.Clone(han)
	binary.BigEndian.PutUint16(table(font, "hhea")[ascentAt:], uint16(m.ascent))
	binary.BigEndian.PutUint16(table(font, "hhea")[descentAt:], uint16(m.descent))
	binary.BigEndian.PutUint16(table(font, "hmtx")[spaceAt:], uint16(m.space))
	return fyne.NewStaticResource("han.ttf", font)
}

// table returns a TrueType font from the start of one of its tables, which must be there.
func table(font []byte, tag string) []byte {
	const directoryAt, entrySize, offsetAt = 12, 16, 8
	entry := font[directoryAt:]
	for string(entry[:len(tag)]) != tag {
		entry = entry[entrySize:]
	}
	return font[binary.BigEndian.Uint32(entry[offsetAt:]):]
}
