package cli

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"agentdeck/app/api"
	"agentdeck/app/paths"
	"agentdeck/core/session"
)

// client holds the flags of a command that talks to the coordinator.
type client struct {
	demo, json bool
	// tunnel, if set, is the port of the agentdeck connect that is talked to instead.
	tunnel uint16
}

func (c *client) flags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&c.demo, "demo", false, "talk to the running demo")
	return cmd
}

// jsonFlags is flags, for a command that prints data.
func (c *client) jsonFlags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
	return c.flags(cmd)
}

func (c *client) paths() (paths.Paths, error) {
	p, err := paths.Find()
	if c.demo {
		p = p.Demo()
	}
	if c.tunnel != 0 {
		p = p.Tunnel(c.tunnel)
	}
	return p, err
}

// connects returns a client for each agentdeck connect that is running.
func (c *client) connects() (clients []*client) {
	p, err := c.paths()
	if err != nil {
		return nil
	}
	for _, port := range p.Tunnels() {
		clients = append(clients, &client{json: c.json, tunnel: port})
	}
	return clients
}

// orConnect returns c, or if no coordinator runs, a client for an agentdeck connect that does.
func (c *client) orConnect() *client {
	p, err := c.paths()
	if err != nil || p.Control().InUse() {
		return c
	}
	return append(c.connects(), c)[0]
}

// do carries out an intent and prints its result.
func (c *client) do(cmd *cobra.Command, in session.Intent) error {
	result, err := api.Do.Call(cmd.Context(), c, in)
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
func (c *client) print(cmd *cobra.Command, data any, text func(io.Writer)) error {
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
