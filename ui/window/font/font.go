// Package font lets the window draw Chinese on a system that has no font for it.
package font

import (
	_ "embed" // for the font

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

//go:generate ./generate.sh

// han is Han, kana and their punctuation, under the terms in assets/Droid-LICENSE.txt.
// It is not compressed, so a process that never draws it never has it in memory.
//
//go:embed han.ttf
var han []byte

// For returns what a theme gives as its font. That has no Latin letters, which Fyne then takes from its own font of the style.
func For(style fyne.TextStyle) fyne.Resource {
	if style.Symbol {
		return theme.DefaultSymbolFont()
	}
	return fyne.NewStaticResource("han.ttf", han)
}
