// Package holdcmd is the command hold, which agentdeck and agentdeck-hook share. A CLI's integration runs it for each approval.
package holdcmd

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"agentdeck/app/client"
	"agentdeck/app/paths"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/providers/reporter"
)

// Usage describes the command.
const Usage = "hold [--hook NAME]"

// maxInput is far more than can be held.
const maxInput = 1 << 20

// Run offers the request on stdin in the inbox, and prints the decision as the CLI wants it.
// After any failure it prints nothing, which leaves the request to the CLI's own dialog.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout io.Writer) {
	var name string
	if len(args) == 2 && args[0] == "--hook" {
		name = args[1]
	} else if len(args) > 0 {
		return
	}
	var payload json.RawMessage
	if err := json.NewDecoder(io.LimitReader(stdin, maxInput)).Decode(&payload); err != nil {
		return
	}
	approval, ok := reporter.Approval(name, payload)
	if !ok {
		return
	}
	p, err := paths.Find()
	if err != nil {
		return
	}
	decision, err := protocol.Hold.Call(ctx, client.New(p), approval.Request)
	if err != nil {
		return
	}
	switch decision {
	case session.AllowOnce, session.AllowAlways, session.Deny:
		fmt.Fprintln(stdout, approval.Reply(decision))
	}
}
