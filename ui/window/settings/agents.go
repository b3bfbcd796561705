//go:build !darwin || cgo

package settings

import (
	"fyne.io/fyne/v2"

	"agentdeck/ui/window/pieces"
)

func (p *pane) agents() []fyne.CanvasObject {
	return []fyne.CanvasObject{
		heading(p.Tr("Optional pieces")), pieces.Offer(p.Env),
		heading(p.Tr("Your CLIs, and what each gives with nothing set up")), pieces.CLIs(p.Env),
	}
}
