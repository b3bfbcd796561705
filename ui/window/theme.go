//go:build cgo

package window

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"agentdeck/ui/paint"
)

// caseTheme makes Fyne's widgets part of the device, whatever the desktop's own theme.
type caseTheme struct{ fyne.Theme }

var caseColours = map[fyne.ThemeColorName]uint32{
	theme.ColorNameBackground:          0x262a31,
	theme.ColorNameButton:              0x3a404b,
	theme.ColorNameInputBackground:     0x1a1d22,
	theme.ColorNameForeground:          0xdde1e8,
	theme.ColorNamePlaceHolder:         0xa3abba,
	theme.ColorNamePrimary:             0x8fb8e8,
	theme.ColorNameForegroundOnPrimary: 0x16181d,
	theme.ColorNameSeparator:           0x3a404b,
}

func (t caseTheme) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	if hex, ok := caseColours[name]; ok {
		return paint.RGB(hex)
	}
	return t.Theme.Color(name, theme.VariantDark)
}

func (t caseTheme) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case theme.SizeNameText:
		return 12
	case theme.SizeNameInlineIcon:
		return 13
	case theme.SizeNamePadding:
		return 3
	case theme.SizeNameInnerPadding:
		return 4
	}
	return t.Theme.Size(name)
}
