// Package reportcmd is the command report, which agentdeck and agentdeck-hook share.
package reportcmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/pflag"

	"agentdeck/app/client"
	"agentdeck/app/paths"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/report"
	"agentdeck/core/session"
	"agentdeck/providers/reporter"
	"agentdeck/providers/spool"
)

// Usage and Help describe the command.
const (
	Usage = "report STATE"
	Help  = `Report the state of the agent that this command runs under. If there is no such
agent, the script or shell that runs the command is listed as a session.

STATE is running, done, error, idle, needs_input or needs_approval.
The state unknown withdraws the last report.

This prints nothing. If AgentDeck is not running, it still succeeds, and the report
arrives later. A script's last done or error stays listed after the script exits.`
)

// A CLI waits for its hooks, so these bound the wait for input, and that for everything.
const (
	inputTimeout = 80 * time.Millisecond
	totalTimeout = 100 * time.Millisecond
)

// maxError bounds the one line that a failure prints.
const maxError = 2000

// Command holds the flags.
type Command struct {
	tool     string
	provider string
	hook     string
}

// AddFlags defines the command's flags in a set.
func (c *Command) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&c.tool, "tool", "", "the `NAME` of the tool that runs or waits")
	flags.StringVar(&c.provider, "provider", "", "the `NAME` of the agent, for its id")
	flags.StringVar(&c.hook, "hook", "", "read the JSON that the CLI called `NAME` gives its integration, in place of STATE")
}

// Main parses the arguments, runs the command, and returns its exit code.
func Main(args []string) int {
	var c Command
	flags := pflag.NewFlagSet("report", pflag.ContinueOnError)
	flags.Usage = func() { fmt.Printf("%s\n\nUsage:\n  agentdeck %s\n\nFlags:\n%s", Help, Usage, flags.FlagUsages()) }
	c.AddFlags(flags)
	err := flags.Parse(args)
	if err == nil {
		err = c.Run(flags.Args(), os.Stdin)
	}
	if err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "agentdeck:", session.Printable(err.Error(), maxError))
		return 1
	}
	return 0
}

// Run makes the report. It fails only for arguments that are wrong, and never for a hook.
func (c *Command) Run(args []string, stdin io.Reader) error {
	began := time.Now()
	if c.hook != "" {
		r, isNews := reporter.Hook(c.hook, readPayload(stdin), began)
		if isNews {
			send(r, began)
		}
		return nil
	}
	if len(args) != 1 {
		return message.New("report_usage", "usage: agentdeck report STATE [flags]")
	}
	var state session.State
	if err := state.UnmarshalText([]byte(args[0])); err != nil {
		return err
	}
	r, err := reporter.State(c.provider, state, c.tool, began)
	if err != nil {
		return err
	}
	send(r, began)
	return nil
}

// readPayload returns the JSON value on stdin, or nothing. It needs no end of file.
func readPayload(stdin io.Reader) []byte {
	read := make(chan json.RawMessage, 1)
	go func() {
		var payload json.RawMessage
		_ = json.NewDecoder(stdin).Decode(&payload) // a hook never complains
		read <- payload
	}()
	select {
	case payload := <-read:
		return payload
	case <-time.After(inputTimeout):
		return nil
	}
}

// send gives r to the coordinator, or leaves it on disk if that is away or late.
func send(r report.Report, began time.Time) {
	p, err := paths.Find()
	if err != nil {
		return
	}
	left := max(totalTimeout-time.Since(began), totalTimeout-inputTimeout)
	request, err := protocol.SendReport.Request(r)
	if err != nil {
		return
	}
	if err := client.Tell(p, request, time.Now().Add(left)); err != nil {
		_ = spool.Write(p.Reports(), r) // a hook never complains
	}
}
