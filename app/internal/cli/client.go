package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"agentdeck/app/internal/api"
	"agentdeck/app/internal/paths"
	"agentdeck/core/session"
)

// patience is how long a command waits for the coordinator's answer.
const patience = 30 * time.Second

var errNotRunning = errors.New("AgentDeck is not running; start it with agentdeck, or agentdeck daemon")

var errFrozen = errors.New("AgentDeck does not answer; is its process stopped?")

// client holds the flags of a command that talks to the coordinator.
type client struct{ demo, json bool }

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
	return p, err
}

func (c *client) connect(ctx context.Context) (*api.Client, error) {
	p, err := c.paths()
	if err != nil {
		return nil, err
	}
	conn, err := p.Control().Dial(ctx)
	if errors.Is(err, os.ErrNotExist) {
		return nil, errNotRunning
	}
	if err != nil {
		return nil, fmt.Errorf("cannot reach AgentDeck: %w", err)
	}
	return api.NewClient(conn), nil
}

// Call implements [api.Caller].
func (c *client) Call(ctx context.Context, req api.Request) (api.Response, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errFrozen)
	defer cancel()
	return patient{c}.Call(ctx, req)
}

// patient is a client for a method that waits. When ctx ends it hangs up, which cancels the request.
type patient struct{ *client }

// Call implements [api.Caller].
func (p patient) Call(ctx context.Context, req api.Request) (api.Response, error) {
	conn, err := p.connect(ctx)
	if err != nil {
		return api.Response{}, err
	}
	defer conn.Close()
	return conn.Call(ctx, req)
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
