package cli

import (
	"context"
	"encoding/json"
	"time"

	"github.com/spf13/cobra"

	"agentdeck/app/paths"
	"agentdeck/core/protocol"
	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/reporter"
	"agentdeck/providers/spool"
)

// A CLI waits for its hooks, so these bound the waits for input, and for everything.
const (
	inputPatience  = 80 * time.Millisecond
	reportPatience = 100 * time.Millisecond
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report STATE",
		Short: "Let an agent or a script give its own state",
		Long: `Give the state of the agent that this command runs under. If there is none, the
script or shell that runs it becomes a session. STATE is running, done, error,
idle, needs_input or needs_approval; unknown takes back the last report.

It prints nothing and succeeds even if AgentDeck is not running, which then hears
the report when it starts. A script's last done or error outlives the script.`,
		Example: `  agentdeck report running --tool make --provider build
  make; agentdeck report done`,
	}
	tool := cmd.Flags().String("tool", "", "the `NAME` of the tool that runs or waits")
	name := cmd.Flags().String("provider", "", "the `NAME` of the agent, for its id")
	hook := cmd.Flags().String("hook", "", "read the JSON that the CLI called `NAME` gives its integration, in place of STATE")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		now := time.Now()
		if *hook != "" {
			if r, news := reporter.Hook(*hook, readPayload(cmd), now); news {
				sendReport(cmd.Context(), r, now)
			}
			return nil
		}
		if err := arguments(1, 1)(cmd, args); err != nil {
			return err
		}
		var state session.State
		if err := state.UnmarshalText([]byte(args[0])); err != nil {
			return err
		}
		r, err := reporter.State(*name, state, *tool, now)
		if err == nil {
			sendReport(cmd.Context(), r, now)
		}
		return err
	}
	return cmd
}

// readPayload returns the JSON value on stdin, or nothing. It needs no end of file.
func readPayload(cmd *cobra.Command) []byte {
	read := make(chan json.RawMessage, 1)
	go func() {
		var payload json.RawMessage
		_ = json.NewDecoder(cmd.InOrStdin()).Decode(&payload) // a hook never complains
		read <- payload
	}()
	select {
	case payload := <-read:
		return payload
	case <-time.After(inputPatience):
		return nil
	}
}

// sendReport gives r to the coordinator, or leaves it on disk if that is away or late.
func sendReport(ctx context.Context, r report.Report, began time.Time) {
	if callReport(ctx, r, began) == nil {
		return
	}
	if p, err := paths.Find(); err == nil {
		_ = spool.Write(p.Reports(), r) // a hook never complains
	}
}

// callReport waits for the answer only while there is time.
func callReport(ctx context.Context, r report.Report, began time.Time) error {
	ctx, cancel := context.WithTimeout(ctx, max(time.Until(began.Add(reportPatience)), reportPatience-inputPatience))
	defer cancel()
	_, err := protocol.SendReport.Call(ctx, new(target), protocol.Report{Provider: r.Provider, Hook: r.Hook, Note: protocol.Note(r.Note), Label: r.Label})
	return err
}
