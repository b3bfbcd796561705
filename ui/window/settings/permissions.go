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
				p.Tr("You can then start an agent that edits files and runs commands without asking. You still confirm each such start."),
				local.KeyAllowAuto, func(c *local.Config) bool { return c.AllowAuto }),
			p.configCheck(p.Tr("Let me answer agents' requests in AgentDeck"),
				p.Tr("When you look at a waiting agent's screen here, buttons then approve or deny its request."),
				local.KeyInboxAnswers, func(c *local.Config) bool { return c.InboxAnswers }),
			p.configCheck(p.Tr("Let my own gadgets and scripts use the display and keys"),
				p.Tr("A program on this computer that has your secret token can then list sessions and press the four keys. See “Bridge” in the manual."),
				local.KeyBridge, func(c *local.Config) bool { return c.Bridge })),
		explanation(p.Tr("Agents cannot read or control each other through AgentDeck unless you allow that in the config file. Any such change waits here for your approval.")),
		kit.Across(p.Button(p.Tr("Open the config file"), "", func() { p.openFile(local.OpenConfig) })),
	}
}
