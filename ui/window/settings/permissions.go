//go:build !darwin || cgo

package settings

import (
	"fyne.io/fyne/v2"

	"agentdeck/core/protocol/local"
	"agentdeck/ui/window/kit"
)

func (p *pane) permissions() []fyne.CanvasObject {
	return []fyne.CanvasObject{
		kit.Rows(
			p.configCheck(p.Tr("Allow Auto mode"),
				p.Tr("New and Resume may then start an agent that edits files and runs commands without asking. You still confirm each start."),
				local.KeyAllowAuto, func(c *local.Config) bool { return c.AllowAuto }),
			p.configCheck(p.Tr("Answer dialogs from AgentDeck"),
				p.Tr("Peek and the inbox may then approve or deny a request, with all of it in view. The deck's keys never answer."),
				local.KeyInboxAnswers, func(c *local.Config) bool { return c.InboxAnswers }),
			p.configCheck(p.Tr("Open the Bridge"),
				p.Tr("A port on this machine alone, guarded by a token, for displays and buttons of your own."),
				local.KeyBridge, func(c *local.Config) bool { return c.Bridge })),
		explanation(p.Tr("What agents may ask of AgentDeck is set under [grants] in the config file. A change that gives them more waits here for your approval.")),
		kit.Across(p.Button(p.Tr("Open the config file"), "", func() { p.openFile(local.OpenConfig) })),
	}
}
