package font

import (
	"os"
	"path/filepath"
	"testing"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"golang.org/x/image/font/sfnt"
)

// glyphsOf returns a test for whether the font draws a character.
func glyphsOf(t *testing.T, font fyne.Resource) func(rune) bool {
	t.Helper()
	parsed, err := sfnt.Parse(font.Content())
	if err != nil {
		t.Fatal(err)
	}
	return func(r rune) bool {
		index, err := parsed.GlyphIndex(nil, r)
		return err == nil && index != 0
	}
}

func TestEveryTranslationIsDrawnWithoutASystemFont(t *testing.T) {
	inHan := glyphsOf(t, For(fyne.TextStyle{}))
	inLatin := glyphsOf(t, theme.DefaultTextFont())
	files, err := filepath.Glob("../../../core/language/zh/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no translations: %v", err)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range string(text) + "繁體標題のカタカナ" {
			if unicode.IsGraphic(r) && !inHan(r) && !inLatin(r) {
				t.Errorf("%s: no font has %q", file, r)
			}
		}
	}
}

func TestLatinAndTheSpaceAreLeftToFyne(t *testing.T) {
	inHan := glyphsOf(t, For(fyne.TextStyle{Monospace: true}))
	for r := ' '; r <= '~'; r++ {
		if inHan(r) {
			t.Errorf("%q would lose its style and its width", r)
		}
	}
}
