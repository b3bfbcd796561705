package provider

import (
	"bytes"
	"context"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentdeck/providers/tail"
)

// Replier is a provider that can read back what its model answered. It is asked only on request.
type Replier interface {
	Reply(ctx context.Context, a Agent, q Question) (Reply, error)
}

// Question is a prompt that an agent was given.
type Question struct {
	// Mark is a word of letters and digits that no other prompt holds.
	Mark string
	// Conversation is the one in the session's facts, if they name one.
	Conversation string
	Asked        time.Time
}

// Reply is what a transcript says came of a [Question].
type Reply struct {
	// Found is set if the question is there.
	Found bool
	// Text is what the model said after its last tool call. It is empty if that was cut short.
	Text string
	// Over is set once the transcript proves the turn to be over. Until then, more may follow.
	Over bool
}

// Exchange folds a conversation's events, oldest first, into the reply to the prompt that holds Mark.
type Exchange struct {
	Mark string
	Reply
	message string // the id of the message that Text is from
}

// Prompt takes a prompt of the user's. A history that is written out again reopens no answered question.
func (x *Exchange) Prompt(text string) {
	if !strings.Contains(text, x.Mark) {
		x.End()
		return
	}
	if x.Text == "" {
		x.Reply = Reply{Found: true}
	}
}

// Say takes a part of one of the model's messages. With no id, it is a whole message.
func (x *Exchange) Say(id, text string) {
	if !x.Found || x.Over || strings.TrimSpace(text) == "" {
		return
	}
	sameMessage := id != "" && id == x.message && x.Text != ""
	if sameMessage {
		x.Text += "\n" + text
		return
	}
	x.message = strings.Clone(id)
	x.Text = strings.Clone(text)
}

// Discard notes a tool call, a failure or an interruption: what was said before is no answer.
func (x *Exchange) Discard() {
	if !x.Over {
		x.Text = ""
	}
}

// End notes that a turn is over.
func (x *Exchange) End() { x.Over = x.Found }

// Fold gives an exchange the events of one record, whose strings point into its line.
type Fold func(x *Exchange, record gjson.Result)

// Search looks for the question in those of the transcripts that were written to since it was asked.
func (q Question) Search(ctx context.Context, fold Fold, paths ...string) (Reply, error) {
	const clockSlack = 2 * time.Second // file times are coarse
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil || info.ModTime().Before(q.Asked.Add(-clockSlack)) {
			continue
		}
		log := &exchangeLog{Exchange: Exchange{Mark: q.Mark}, fold: fold}
		file := tail.File{Path: path}
		err = file.Read(ctx, log)
		if err != nil || log.Found {
			return log.Reply, err
		}
	}
	return Reply{}, nil
}

// exchangeLog is a [tail.Log] that parses nothing before the mark.
type exchangeLog struct {
	Exchange
	fold Fold
}

func (l *exchangeLog) Reset() { l.Exchange = Exchange{Mark: l.Mark} }

func (l *exchangeLog) Record(line []byte) bool {
	if l.Found || bytes.Contains(line, []byte(l.Mark)) {
		l.fold(&l.Exchange, tail.Parse(line))
	}
	return true
}
