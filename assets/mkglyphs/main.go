// Command mkglyphs remakes the glyph table and its licence in the current
// folder, from Fusion Pixel's npm packages. It needs npm.
package main

import (
	"encoding/binary"
	"image"
	"log"
	"math/bits"
	"os"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"agentdeck/assets"
)

const (
	version = "5.3.0"
	// margin is the rows kept above the line, to find ink that overflows it.
	margin   = 8
	baseline = margin + 8
	line     = (1<<assets.GlyphRows - 1) << margin
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	proportional, licence, err := load("proportional")
	if err != nil {
		return err
	}
	monospaced, _, err := load("monospaced")
	if err != nil {
		return err
	}
	var table []byte
	for r := range rune(0x10000) {
		g, ok := render(proportional, r)
		if !ok || !unicode.IsGraphic(r) || unicode.IsMark(r) {
			continue
		}
		// Proportional descenders overflow the line, so that "g" would read as "q".
		if short, ok := render(monospaced, r); ok && g.ink()&^line != 0 {
			g = short
		}
		table = g.narrowed(r).fitted().appendRecord(table, r)
	}
	if err := os.WriteFile("OFL.txt", licence, 0o644); err != nil {
		return err
	}
	return os.WriteFile("deckglyphs.bin", table, 0o644)
}

func load(spacing string) (face font.Face, licence []byte, err error) {
	name := "fusion-pixel-10px-" + spacing + "-sc"
	files, err := fetch("@fontsource/" + name + "@" + version)
	if err != nil {
		return nil, nil, err
	}
	// The file named "latin" holds the whole font.
	data, err := inflate(files[name+"-latin-400-normal.woff"])
	if err != nil {
		return nil, nil, err
	}
	parsed, err := opentype.Parse(data)
	if err != nil {
		return nil, nil, err
	}
	face, err = opentype.NewFace(parsed, &opentype.FaceOptions{Size: 10, DPI: 72})
	return face, files["LICENSE"], err
}

type glyph struct {
	advance int
	columns [assets.GlyphColumns]uint32 // bit 0 on top
}

func render(face font.Face, r rune) (g glyph, ok bool) {
	bounds, mask, origin, advance, ok := face.Glyph(fixed.P(0, baseline), r)
	if !ok {
		return g, false
	}
	g.advance = advance.Round()
	for x := range g.columns {
		for y := range 32 {
			p := image.Pt(x, y).Sub(bounds.Min).Add(origin)
			if _, _, _, alpha := mask.At(p.X, p.Y).RGBA(); alpha >= 0x8000 {
				g.columns[x] |= 1 << y
			}
		}
	}
	return g, g.advance > 0 && g.advance <= assets.GlyphColumns
}

// ink has a bit for each row that is drawn on.
func (g glyph) ink() (rows uint32) {
	for _, column := range g.columns {
		rows |= column
	}
	return rows
}

// narrowed tightens the separators, which the font makes as large as a letter or more.
func (g glyph) narrowed(r rune) glyph {
	const dot = 1 << (baseline - 1)
	switch r {
	case ' ':
		return glyph{advance: 3}
	case '·':
		return glyph{advance: 4, columns: [assets.GlyphColumns]uint32{1: dot >> 3}}
	case '/':
		return glyph{advance: 4, columns: [assets.GlyphColumns]uint32{dot | dot>>1, dot>>2 | dot>>3 | dot>>4, dot>>5 | dot>>6}}
	case '…':
		return glyph{advance: 6, columns: [assets.GlyphColumns]uint32{0: dot, 2: dot, 4: dot}}
	}
	return g
}

// fitted moves the glyph into the line. One that is too tall loses its top.
func (g glyph) fitted() glyph {
	top, bottom := bits.TrailingZeros32(g.ink()), bits.Len32(g.ink())
	first := max(min(top, margin), bottom-assets.GlyphRows)
	for x := range g.columns {
		g.columns[x] >>= first
	}
	return g
}

func (g glyph) appendRecord(table []byte, r rune) []byte {
	table = binary.BigEndian.AppendUint16(table, uint16(r))
	table = append(table, byte(g.advance))
	var last uint16
	for x, column := range g.columns {
		table = append(table, byte(column))
		last |= uint16(column>>8) << x
	}
	return binary.BigEndian.AppendUint16(table, last)
}
