package client

import "agentdeck/app/paths"

// NewOrConnect is [New], but if no coordinator runs and an agentdeck connect does, it is a client of that.
func NewOrConnect(p paths.Paths) *Client {
	if p.Control().InUse() {
		return New(p)
	}
	ports := p.Tunnels()
	if len(ports) == 0 {
		return New(p)
	}
	return New(p.Tunnel(ports[0]))
}
