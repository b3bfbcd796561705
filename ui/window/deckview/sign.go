//go:build !darwin || cgo

package deckview

import (
	"image"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"

	"agentdeck/core/screen"
)

// A sign has so many pixels each way, and is drawn at twice that.
const signPixels, signSize = 7, 14

// newSign returns the picture on a key of what stands for its action on the display.
func newSign() *canvas.Image { return &canvas.Image{ScaleMode: canvas.ImageScalePixels} }

func drawSign(icon screen.Icon, ink fyne.ThemeColorName) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, signPixels, signPixels))
	for y, row := range strings.Fields(string(icon)) {
		for x, pixel := range row {
			if pixel == '#' {
				picture.Set(x, y, theme.Color(ink))
			}
		}
	}
	return picture
}
