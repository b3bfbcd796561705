package daemon

import (
	"agentdeck/app/config"
	"agentdeck/app/dispatch"
	"agentdeck/app/paths"
	"agentdeck/app/settings"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// Review is [protocol.Review] for when no coordinator runs, with this process as the caller.
func Review(p paths.Paths, file config.File, r protocol.Approval) ([]protocol.ConfigChange, error) {
	return settings.Review(p, file, r, func(c session.Caller) error { return dispatch.Permit(protocol.Review, c, r) })
}
