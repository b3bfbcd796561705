package notify

import (
	"context"
	"log/slog"
	"strings"
	"unicode"

	"github.com/gen2brain/beeep"

	"agentdeck/core/message"
)

const appName = "AgentDeck"

// maxUnsent is how many notifications may wait on a notifier before it counts as hung.
const maxUnsent = 16

var errHung = message.New("notifier_hung", "the system's notifier does not answer")

// toaster shows notifications that cannot be clicked, replaced or withdrawn.
type toaster struct {
	log  *slog.Logger
	send func(title, body string, sound bool) error
	// busy has a slot for each send under way. beeep cannot be cancelled, so a hung one keeps its slot.
	busy chan struct{}
}

func newToaster(log *slog.Logger) toaster {
	beeep.AppName = appName
	send := func(title, body string, sound bool) error {
		if sound {
			return beeep.Alert(title, body, "")
		}
		return beeep.Notify(title, body, "")
	}
	return toaster{log: log, send: send, busy: make(chan struct{}, maxUnsent)}
}

func (t toaster) show(_ context.Context, n notice) error {
	if n.revision {
		return nil
	}
	select {
	case t.busy <- struct{}{}:
	default:
		return errHung
	}
	go func() {
		defer func() { <-t.busy }()
		if err := t.send(inert(n.summary), inert(n.body), n.sound); err != nil {
			t.log.Warn("notify", "session", n.session, "error", err)
		}
	}()
	return nil
}

func (toaster) withdraw(context.Context, int) {}

func (toaster) close() {}

// lookalikes stand in for what means something in markup, CDATA, PowerShell or AppleScript.
var lookalikes = map[rune]rune{'<': '‹', '>': '›', '&': '＆', '$': '＄', '`': '\'', '"': '\'', '\\': '＼'}

// inert makes text safe for beeep, which passes it unescaped to a script or a
// command line, depending on what the system has.
func inert(text string) string {
	if rest, ok := strings.CutPrefix(text, "-"); ok {
		text = "‐" + rest
	}
	return strings.Map(func(r rune) rune {
		if safe, ok := lookalikes[r]; ok {
			return safe
		}
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}
