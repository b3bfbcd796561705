package remote

import (
	"context"

	"agentdeck/app/client"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/multiplexer"
)

// LocalAttachCommand returns the command that shows a session's pane in a terminal. The far end of a link runs it, for a Focus.
func LocalAttachCommand(ctx context.Context, coordinator protocol.Caller, id string) ([]string, error) {
	status, err := client.Status(ctx, coordinator)
	if err != nil {
		return nil, err
	}
	s := status.Find(id)
	if s == nil || s.Host != session.Local || s.Pane == "" {
		return nil, message.New("no_session_in_pane", "no session {session:q} is in a pane of this machine", id)
	}
	return multiplexer.AttachCommand(s)
}
