//go:build !darwin || cgo

package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/session"
	"agentdeck/ui/window/font"
)

// Colours that the theme has besides Fyne's own.
const (
	ColorCard     fyne.ThemeColorName = "card"
	ColorMuted    fyne.ThemeColorName = "muted"
	ColorQuestion fyne.ThemeColorName = "question"
	// ColorWaiting fills the time that an agent waited, in a chart.
	ColorWaiting fyne.ThemeColorName = "waiting"
	// ColorGlass is [Glass].
	ColorGlass fyne.ThemeColorName = "glass"
	// ColorScreen is behind an agent's text.
	ColorScreen fyne.ThemeColorName = "screen"
	// ColorHeld is the face of a key that is down, and ColorOnHeld its text.
	ColorHeld   fyne.ThemeColorName = "held"
	ColorOnHeld fyne.ThemeColorName = "onHeld"
)

// Glass is the colour around the deck's display, as 0xRRGGBB.
const Glass = 0x030405

// palette has each colour as 0xRRGGBBAA. Those of text have a contrast of at least 4.5 on a card.
var palette = map[fyne.ThemeColorName]struct{ light, dark uint32 }{
	theme.ColorNameBackground:          {light: 0xf1f2f5ff, dark: 0x1c1e23ff},
	ColorCard:                          {light: 0xfefefeff, dark: 0x272a31ff},
	theme.ColorNameOverlayBackground:   {light: 0xfefefeff, dark: 0x2f333bff},
	theme.ColorNameMenuBackground:      {light: 0xfefefeff, dark: 0x2f333bff},
	theme.ColorNameButton:              {light: 0xfbfbfcff, dark: 0x363a44ff},
	theme.ColorNameDisabledButton:      {light: 0xeeeff2ff, dark: 0x2b2e35ff},
	theme.ColorNameInputBackground:     {light: 0xfefefeff, dark: 0x16181cff},
	theme.ColorNameInputBorder:         {light: 0xc3c8d1ff, dark: 0x4b515dff},
	theme.ColorNameSeparator:           {light: 0xdfe2e7ff, dark: 0x363a44ff},
	theme.ColorNameForeground:          {light: 0x1b1e24ff, dark: 0xe7eaefff},
	ColorMuted:                         {light: 0x5b6370ff, dark: 0xa3abbaff},
	theme.ColorNamePlaceHolder:         {light: 0x6b7380ff, dark: 0x8f97a6ff},
	theme.ColorNameDisabled:            {light: 0x828a97ff, dark: 0x7d8594ff},
	theme.ColorNamePrimary:             {light: 0x1f66d1ff, dark: 0x7db3f5ff},
	theme.ColorNameHyperlink:           {light: 0x1f66d1ff, dark: 0x7db3f5ff},
	theme.ColorNameForegroundOnPrimary: {light: 0xfefefeff, dark: 0x10151cff},
	theme.ColorNameForegroundOnError:   {light: 0xfefefeff, dark: 0x10151cff},
	theme.ColorNameFocus:               {light: 0x1f66d140, dark: 0x7db3f548},
	theme.ColorNameSelection:           {light: 0x1f66d126, dark: 0x7db3f530},
	theme.ColorNameHover:               {light: 0x1b1e2410, dark: 0xe7eaef14},
	theme.ColorNameScrollBar:           {light: 0x1b1e2460, dark: 0xe7eaef60},
	theme.ColorNameWarning:             {light: 0x9a5b00ff, dark: 0xffbf47ff},
	theme.ColorNameError:               {light: 0xc62a30ff, dark: 0xff8589ff},
	theme.ColorNameSuccess:             {light: 0x187a4aff, dark: 0x5fd39aff},
	ColorQuestion:                      {light: 0x0a6da3ff, dark: 0x6fd0ffff},
	ColorWaiting:                       {light: 0xe08700ff, dark: 0xffbf47ff},
	ColorGlass:                         {light: Glass<<8 | 0xff, dark: Glass<<8 | 0xff},
	ColorScreen:                        {light: 0xfefefeff, dark: 0x14161aff},
	ColorHeld:                          {light: 0xffc247ff, dark: 0xffc247ff},
	ColorOnHeld:                        {light: 0x1b1e24ff, dark: 0x1b1e24ff},
}

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText:            13,
	theme.SizeNameCaptionText:     12,
	theme.SizeNameSubHeadingText:  15,
	theme.SizeNameInlineIcon:      16,
	theme.SizeNameInnerPadding:    6,
	theme.SizeNameInputRadius:     6,
	theme.SizeNameSelectionRadius: 5,
}

// Theme is light or dark, as the system is.
type Theme struct{}

// Color implements [fyne.Theme].
func (Theme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	pair, ok := palette[name]
	if !ok {
		return theme.DefaultTheme().Color(name, variant)
	}
	hex := pair.dark
	if variant == theme.VariantLight {
		hex = pair.light
	}
	return color.NRGBA{R: uint8(hex >> 24), G: uint8(hex >> 16), B: uint8(hex >> 8), A: uint8(hex)}
}

// Font implements [fyne.Theme].
func (Theme) Font(style fyne.TextStyle) fyne.Resource { return font.For(style) }

// Icon implements [fyne.Theme].
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }

// Size implements [fyne.Theme].
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizes[name]; ok {
		return size
	}
	return theme.DefaultTheme().Size(name)
}

// StateColor is the colour that goes with a state's shape and word.
func StateColor(state session.State) fyne.ThemeColorName {
	switch state {
	case session.NeedsApproval:
		return theme.ColorNameWarning
	case session.NeedsInput:
		return ColorQuestion
	case session.Error:
		return theme.ColorNameError
	case session.Done:
		return theme.ColorNameSuccess
	case session.Running:
		return theme.ColorNameForeground
	}
	return ColorMuted
}

// colorOf is transparent for no name.
func colorOf(name fyne.ThemeColorName) color.Color {
	if name == "" {
		return color.Transparent
	}
	return theme.Color(name)
}
