package codex

import (
	"context"
	"encoding/json"
	"net"
	"slices"

	"github.com/coder/websocket/wsjson"
	"github.com/tidwall/gjson"

	"agentdeck/providers/provider"
)

type resumeParams struct {
	ID           string `json:"threadId"`
	ExcludeTurns bool   `json:"excludeTurns"`
	// Page is the only place that has a patch which waits.
	Page struct {
		Limit int    `json:"limit"`
		Items string `json:"itemsView"`
	} `json:"initialTurnsPage"`
}

// Hold implements [provider.Holder]. A subagent's requests are left alone, since
// the terminal would keep their dialogs open after an answer from here.
func (c *codex) Hold(ctx context.Context, a provider.Agent, conversation string, decide provider.Decide) error {
	link, changed, leave := c.follow(home(a.Home), a.Files)
	defer leave()
	for ctx.Err() == nil {
		if link.current().threads[conversation].status == approving {
			err := c.withConnection(ctx, a, func(daemon *conn) error { return daemon.holdNext(ctx, conversation, decide) })
			if err == nil {
				continue // another may wait behind it, with no change of status
			}
		}
		select {
		case <-ctx.Done():
		case <-changed:
		}
	}
	return nil
}

// holdNext subscribes to a thread, offers its oldest request, and returns nil once that has an answer from anywhere.
func (c *conn) holdNext(ctx context.Context, thread string, decide provider.Decide) error {
	var backlog []gjson.Result
	c.notify = func(_ string, message gjson.Result) { backlog = append(backlog, message) }
	params := resumeParams{ID: thread, ExcludeTurns: true}
	params.Page.Limit = 1
	params.Page.Items = "full"
	resumed, err := c.call(ctx, "thread/resume", params)
	if err != nil {
		return err
	}
	if parseStatus(resumed.Get("thread.status")) != approving {
		return errRefused
	}
	await := func(wanted func(gjson.Result) bool) (gjson.Result, error) {
		if i := slices.IndexFunc(backlog, wanted); i >= 0 {
			return backlog[i], nil
		}
		for message := range c.in { // which is closed when ctx ends
			if wanted(message) {
				return message, nil
			}
		}
		return gjson.Result{}, net.ErrClosed
	}
	ofThread := func(m gjson.Result) bool { return m.Get("params.threadId").Str == thread }
	asked, err := await(func(m gjson.Result) bool { return ofThread(m) && m.Get("id").Exists() })
	if err != nil {
		return err
	}
	withdraw := c.offer(ctx, asked, resumed.Get("initialTurnsPage.data.0.items"), decide)
	defer withdraw()
	_, err = await(func(m gjson.Result) bool {
		return ofThread(m) && m.Get("method").Str == "serverRequest/resolved" && m.Get("params.requestId").Raw == asked.Get("id").Raw
	})
	return err
}

// offer answers a request with the inbox's decision, if there is one before it is withdrawn.
func (c *conn) offer(ctx context.Context, asked, items gjson.Result, decide provider.Decide) (withdraw func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		held, ok := readApproval(asked, items)
		if !ok {
			return
		}
		decision, err := decide(ctx, held.Request)
		if err != nil {
			return
		}
		answer := `{"id":` + asked.Get("id").Raw + `,"result":{"decision":` + held.decision(decision) + `}}`
		_ = wsjson.Write(ctx, c.ws, json.RawMessage(answer)) // after a failure, the terminal still asks
	}()
	return func() {
		cancel()
		<-done
	}
}
