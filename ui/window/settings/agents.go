//go:build !darwin || cgo

package settings

import (
	"fyne.io/fyne/v2"

	"agentdeck/ui/window/pieces"
)

func (p *pane) agents() []fyne.CanvasObject {
	return []fyne.CanvasObject{
		heading(p.Tr("Optional extras")), pieces.Offer(p.Env),
		heading(p.Tr("What AgentDeck sees of your agents already")), pieces.CLIs(p.Env),
	}
}
