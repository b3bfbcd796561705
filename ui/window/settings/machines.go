//go:build !darwin || cgo

package settings

import (
	"fyne.io/fyne/v2"

	"agentdeck/core/message"
	"agentdeck/core/protocol/local"
	"agentdeck/ui/window/kit"
)

func (p *pane) machines() []fyne.CanvasObject {
	return []fyne.CanvasObject{
		heading(p.Tr("Other machines")),
		explanation(p.Tr("The agents of another machine can be listed with yours, over ssh. It needs AgentDeck too, and must let you in with a key.")),
		p.targets(targetKind{
			table:  "hosts.",
			of:     func(c *local.Config) []local.Target { return c.Hosts },
			remove: func(name string) local.Edit { return local.Edit{RemoveHost: name} },
			state:  p.hostState,
		}),
		kit.Across(p.Button(p.Tr("Add a machine…"), "", p.addHost)),
	}
}

func (p *pane) hostState(name string) string {
	for _, h := range p.Status.Hosts {
		switch {
		case h.Name != name:
		case h.Offline.IsZero():
			return p.Tr("Connected")
		default:
			return p.Tr("Offline: {cause}", message.Received(h.Problem, h.ProblemDetail))
		}
	}
	return ""
}

func (p *pane) addHost() {
	text := p.Tr("Give the address that you give to ssh. The name marks its agents in the list.")
	p.newTargetForm("build", "me@build.example.com").ask(p.Tr("Add a machine"), text, "hosts.", func(t local.Target) local.Edit {
		t.Kind = "ssh"
		return local.Edit{AddHost: &t}
	})
}
