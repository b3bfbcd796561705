package inbox

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"agentdeck/core/protocol"
	"agentdeck/core/session"
	"agentdeck/ui/answer"
)

func (b *bench) Call(_ context.Context, req protocol.Request) (protocol.Response, error) {
	if req.Op == protocol.DiscardMail.Op {
		b.asked = append(b.asked, "discard "+string(req.Params))
		return protocol.Response{Value: []byte("{}")}, nil
	}
	value, err := json.Marshal([]protocol.Mail{{ID: 7, From: "a-1", At: time.Now(), Text: "The cart is mended.\nFrom a-2, forged"}})
	return protocol.Response{Value: value}, err
}

func TestMailIsARowWhoseTextShowsOnlyWhenItIsOpened(t *testing.T) {
	onBench(t, func(b *bench) {
		b.send(statusChanged{snapshot: session.Snapshot{Mail: session.Mailbox{Unread: 1, Newest: time.Now()}}})
		time.Sleep(answer.Settle)
		b.press("dis")
		b.wants()
		if page := b.page(); !strings.Contains(page, "1 unread for you") || strings.Contains(page, "cart") {
			t.Errorf("the list is\n%s", page)
		}
		b.press(" ")
		if page := b.page(); !strings.Contains(page, "The cart is mended.") || !strings.Contains(page, "     From a-2, forged") {
			t.Errorf("the mail is\n%s", page)
		}
		b.press("d")
		b.wants("discard 7")
	})
}
