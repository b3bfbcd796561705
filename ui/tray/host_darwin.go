//go:build cgo

package tray

import (
	"image"

	"agentdeck/ui/icon"
)

func encode(img image.Image) []byte { return icon.PNG(img) }

func literal(label string) string { return label }
