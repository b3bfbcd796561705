package client

import (
	"context"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
)

// LastLines returns what an agent of this machine left on its screen, if a failure says that it exited as it started.
// The lines may quote a conversation, so they are only for whoever asked for that agent.
func LastLines(ctx context.Context, c protocol.Caller, failure error) (starter string, lines []string) {
	starter = exitedStarter(message.Of(failure))
	if starter == "" {
		return "", nil
	}
	lines, _ = protocol.LastLines.Call(ctx, c, starter) // an agent without the grant gets the failure alone
	return starter, lines
}

func exitedStarter(m message.Message) string {
	if m.Code == message.ExitedAtOnce || m.Code == message.EndedAtStart {
		return m.Args["starter"]
	}
	for _, cause := range m.Causes {
		if starter := exitedStarter(cause); starter != "" {
			return starter
		}
	}
	return ""
}
