package cli

import (
	"context"
	"encoding/json"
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
	demo, json bool
	// tunnel, if set, is the port of the agentdeck connect that is talked to instead.
	tunnel uint16
}

func (c *target) flags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&c.demo, "demo", false, "talk to the running demo")
	return cmd
}

// jsonFlags is flags, for a command that prints data.
func (c *target) jsonFlags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
	return c.flags(cmd)
}

func (c *target) paths() (paths.Paths, error) {
	p, err := paths.Find()
	if c.demo {
		p = p.Demo()
	}
	if c.tunnel != 0 {
		p = p.Tunnel(c.tunnel)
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

// connects returns a target for each agentdeck connect that is running.
func (c *target) connects() (clients []*target) {
	p, err := c.paths()
	if err != nil {
		return nil
	}
	for _, port := range p.Tunnels() {
		clients = append(clients, &target{json: c.json, tunnel: port})
	}
	return clients
}

// orConnect returns c, or if no coordinator runs, a client for an agentdeck connect that does.
func (c *target) orConnect() *target {
	p, err := c.paths()
	if err != nil || p.Control().InUse() {
		return c
	}
	return append(c.connects(), c)[0]
}

// do carries out an intent and prints its result.
func (c *target) do(cmd *cobra.Command, in session.Intent) error {
	result, err := client.Do(cmd.Context(), c, in)
	if err != nil {
		return err
	}
	return c.print(cmd, result, func(w io.Writer) {
		if result.Session != "" {
			fmt.Fprintf(w, "%s: ", result.Session)
		}
		fmt.Fprintln(w, result.Message)
	})
}

// print writes data as one line of JSON, or else as text does.
func (c *target) print(cmd *cobra.Command, data any, text func(io.Writer)) error {
	if !c.json {
		text(cmd.OutOrStdout())
		return nil
	}
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), session.PrintableJSON(encoded))
	return err
}
