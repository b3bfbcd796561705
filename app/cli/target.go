package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"agentdeck/app/client"
	"agentdeck/app/paths"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// target is the coordinator that a command talks to, as its flags say.
type target struct {
	printer
	demo bool
}

func (c *target) flags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&c.demo, "demo", false, "use the running demo, not your real agents")
	return cmd
}

// jsonFlags is flags, for a command that prints data.
func (c *target) jsonFlags(cmd *cobra.Command) *cobra.Command {
	c.jsonFlag(cmd)
	return c.flags(cmd)
}

func (c *target) paths() (paths.Paths, error) {
	p, err := paths.Find()
	if c.demo {
		p = p.Demo()
	}
	return p, err
}

func (c *target) client() (*client.Client, error) {
	p, err := c.paths()
	return client.New(p), err
}

// Call implements [protocol.Caller].
func (c *target) Call(ctx context.Context, req protocol.Request) (protocol.Response, error) {
	caller, err := c.client()
	if err != nil {
		return protocol.Response{}, err
	}
	return caller.Call(ctx, req)
}

// do carries out an intent and prints its result.
func (c *target) do(cmd *cobra.Command, in session.Intent) error {
	result, err := client.Do(cmd.Context(), c, in)
	if err != nil {
		return err
	}
	return c.printResult(cmd, result)
}

func (c *target) printResult(cmd *cobra.Command, result session.Result) error {
	return c.print(cmd, protocol.ResultOf(result), func(w io.Writer) {
		if result.Session != "" {
			fmt.Fprintf(w, "%s: ", result.Session)
		}
		fmt.Fprintln(w, result.Message)
	})
}
