package remote

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

func TestNoEscapeSequenceOfAHostReachesTheInbox(t *testing.T) {
	const bad = "a\x1b]52;c;x\a\u202e\u009b"
	far := session.Peek{Text: bad + "\nb", Fingerprint: bad, Top: -3, Options: []session.Option{{Label: bad, Rule: bad}}}
	for _, got := range []session.Peek{sanitizePeek(far), sanitizePeek(far.Refused(message.New("host_refused", "{host}: {cause}", bad, bad)))} {
		if strings.ContainsAny(fmt.Sprintf("%+v", got), "\x1b\a\u202e\u009b") || got.Top != 0 || !strings.HasSuffix(got.Text, "\nb") {
			t.Errorf("got %#v", got)
		}
	}
}

func TestAnAnswerThatArrivesLateIsDropped(t *testing.T) {
	_, err := answerForLink(t.Context(), nil, timedAnswer{Until: time.Now().Add(-time.Second)})
	if message.Of(err).Code != errTooLate.Code {
		t.Errorf("got %v", err)
	}
}
