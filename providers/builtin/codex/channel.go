package codex

import (
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"agentdeck/core/message"
	"agentdeck/providers/provider"
)

type turnParams struct {
	Thread string  `json:"threadId"`
	Turn   string  `json:"turnId,omitempty"`
	Input  []input `json:"input,omitempty"`
	Limit  int     `json:"limit,omitempty"`
	Items  string  `json:"itemsView,omitempty"`
}

type input struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

var errBlocked = message.New("dialog_open", "a dialog is open")

// Send implements [provider.Channel]. A turn that begins meanwhile takes the text as steering, never as an answer.
func (c *codex) Send(ctx context.Context, a provider.Agent, conversation, text string) error {
	return c.withConnection(ctx, a, func(daemon *conn) error {
		current, err := daemon.status(ctx, conversation)
		if err == nil && current != resting && current != failed {
			err = message.New("not_at_rest", "it is not at rest")
		}
		if err != nil {
			return provider.Untouched(err)
		}
		_, err = daemon.call(ctx, "turn/start", turnParams{Thread: conversation, Input: []input{{Type: "text", Text: text}}})
		return err
	})
}

// Interrupt implements [provider.Channel]. It ends the turns of subagents too.
func (c *codex) Interrupt(ctx context.Context, a provider.Agent, conversation string) error {
	_, busy := c.threads(a, func(top thread) bool { return top.id == conversation })
	if !slices.Contains(busy, conversation) {
		busy = append(busy, conversation)
	}
	return c.withConnection(ctx, a, func(daemon *conn) error {
		for _, id := range busy {
			current, err := daemon.status(ctx, id)
			if current == asking || current == approving {
				err = errBlocked
			}
			if err != nil {
				return provider.Untouched(err)
			}
		}
		return daemon.interrupt(ctx, busy)
	})
}

// Stop implements [provider.Stopper]: the daemon would go on with the turns and shells of a terminal that has ended.
func (c *codex) Stop(ctx context.Context, a provider.Agent) error {
	all, busy := c.threads(a, func(top thread) bool { return top.id == a.Thread || top.owner == a.Key })
	if len(all) == 0 {
		return nil
	}
	err := c.withConnection(ctx, a, func(daemon *conn) error {
		err := daemon.interrupt(ctx, busy)
		for _, id := range all {
			_, _ = daemon.call(ctx, "thread/backgroundTerminals/clean", threadParams{ID: id}) // an older daemon refuses
		}
		return err
	})
	if len(busy) == 0 { // a daemon that has died is no reason to keep its terminal
		return nil
	}
	return err
}

// threads lists the conversations whose top thread is wanted, and those of their threads with a turn under way.
func (c *codex) threads(a provider.Agent, wanted func(top thread) bool) (all, busy []string) {
	link, _, leave := c.follow(home(a.Home), a.Files)
	defer leave()
	threads := link.current().threads
	for id, t := range threads {
		if wanted(root(threads, t)) {
			all = append(all, id)
			if t.status.busy() {
				busy = append(busy, id)
			}
		}
	}
	return all, busy
}

// withConnection uses a connection of its own, so that whatever a call subscribes it to ends with the call.
func (c *codex) withConnection(ctx context.Context, a provider.Agent, use func(*conn) error) error {
	errSilent := provider.Untouched(message.New("cli_daemon_silent", "its daemon does not answer"))
	h := home(a.Home)
	process, err := h.daemon(c.rules)
	if err != nil {
		return errSilent
	}
	daemon, err := dial(ctx, h.socketOf(process.PID), func(string, gjson.Result) {})
	if err != nil {
		return errSilent
	}
	defer daemon.close()
	if err := daemon.initialize(ctx); err != nil {
		return provider.Untouched(err)
	}
	return use(daemon)
}

func (c *conn) status(ctx context.Context, id string) (status, error) {
	result, err := c.call(ctx, "thread/read", threadParams{ID: id})
	return parseStatus(result.Get("thread.status")), err
}

func (c *conn) interrupt(ctx context.Context, threads []string) error {
	for _, id := range threads {
		result, err := c.call(ctx, "thread/turns/list", turnParams{Thread: id, Limit: 1, Items: "notLoaded"})
		turn := result.Get("data.0")
		if turn.Get("status").Str == "inProgress" {
			_, err = c.call(ctx, "turn/interrupt", turnParams{Thread: id, Turn: turn.Get("id").Str})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
