//go:build !darwin || cgo

package font

import (
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/software"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"
	"golang.org/x/image/font/sfnt"

	"agentdeck/ui/uitest"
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

func TestLatinIsLeftToFyne(t *testing.T) {
	inHan := glyphsOf(t, For(fyne.TextStyle{Monospace: true}))
	for r := '!'; r <= '~'; r++ {
		if inHan(r) {
			t.Errorf("%q would lose its style and its width", r)
		}
	}
}

// withHan is Fyne's theme with this package's font.
type withHan struct{ fyne.Theme }

func (withHan) Font(style fyne.TextStyle) fyne.Resource { return For(style) }

func TestASpaceAndALineAreTheSameBesideChinese(t *testing.T) {
	const size = 13
	uitest.OwnCache(t)
	app := test.NewTempApp(t)
	for _, style := range []fyne.TextStyle{{}, {Monospace: true}} {
		spaceAfter := func(letter string) fyne.Size {
			with := fyne.MeasureText(letter+" "+letter, size, style)
			return fyne.NewSize(with.Width-fyne.MeasureText(letter+letter, size, style).Width, with.Height)
		}
		app.Settings().SetTheme(theme.DefaultTheme())
		want := spaceAfter("l")
		app.Settings().SetTheme(withHan{theme.DefaultTheme()})
		got := spaceAfter("中")
		if style.Monospace { // which is deeper on purpose
			want.Height = spaceAfter("l").Height
		}
		if math.Hypot(float64(got.Width-want.Width), float64(got.Height-want.Height)) > 0.2 {
			t.Errorf("in %+v, a space is %v, want %v", style, got, want)
		}
	}
}

// A command that is approved must not read as another.
func TestAnUnderscoreIsDrawn(t *testing.T) {
	uitest.OwnCache(t)
	test.NewTempApp(t).Settings().SetTheme(withHan{theme.DefaultTheme()})
	for _, size := range []float32{12, 13} {
		page := software.NewTransparentCanvas()
		page.SetContent(&canvas.Text{Text: "_", Color: color.White, TextSize: size, TextStyle: fyne.TextStyle{Monospace: true}})
		if drawn := page.Capture().(*image.NRGBA); slices.Max(drawn.Pix) == 0 {
			t.Errorf("at size %v, nothing is drawn", size)
		}
	}
}
