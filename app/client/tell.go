package client

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"time"

	"agentdeck/app/paths"
	"agentdeck/core/protocol"
)

var errRefused = errors.New("the request was refused")

// Tell makes a request that has no value, and says only whether the coordinator took it by the deadline.
// It is for a process that lives for one request: a [Client] would take longer to prepare than the answer takes.
func Tell(p paths.Paths, req protocol.Request, deadline time.Time) error {
	line, err := json.Marshal(req)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	conn, err := p.Control().Dial(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := conn.SetDeadline(deadline); err != nil {
		return err
	}
	if _, err := conn.Write(append(line, '\n')); err != nil {
		return err
	}
	line, err = bufio.NewReader(conn).ReadBytes('\n')
	if err != nil {
		return err
	}
	var response struct {
		OK bool `json:"ok"`
	}
	if err := json.Unmarshal(line, &response); err != nil {
		return err
	}
	if !response.OK {
		return errRefused
	}
	return nil
}
