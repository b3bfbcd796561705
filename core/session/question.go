package session

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"agentdeck/core/bom"
	"agentdeck/core/message"
)

// Limits on a [Question]. Those on text are in characters.
const (
	// MaxOptions is as many as there are digits to press.
	MaxOptions   = 9
	maxQuestion  = 2000
	maxOption    = 200
	QuestionWait = 30 * time.Minute
	longestWait  = 24 * time.Hour
)

// Question is one that is put to the person in the inbox. Its text is only ever in memory.
type Question struct {
	Text    string   `json:"question"`
	Options []string `json:"options"`
	// Timeout is how long it waits, or zero for [QuestionWait].
	Timeout time.Duration `json:"timeout,omitempty"`
}

// Reply is the option that was picked for a [Question].
type Reply struct {
	// Option counts from 1.
	Option int    `json:"option"`
	Label  string `json:"label"`
	// Human is set only if the person picked it. By names whoever did.
	Human bool   `json:"human"`
	By    string `json:"by"`
}

// Clean returns the question fit to be shown, or why it cannot be asked.
func (q Question) Clean() (Question, error) {
	text := strings.TrimSpace(bom.Trim(q.Text))
	clean := Question{Text: PrintableLines(text), Timeout: cmp.Or(q.Timeout, QuestionWait)}
	switch {
	case clean.Text == "":
		return q, message.New("question_empty", "the question is empty")
	case utf8.RuneCountInString(clean.Text) > maxQuestion:
		return q, message.New("question_too_long", "the question is over {limit} characters; shorten it", maxQuestion)
	case len(q.Options) < 2 || len(q.Options) > MaxOptions:
		return q, message.New("question_option_count", "a question needs 2 to {limit} options, and this has {count}", MaxOptions, len(q.Options))
	case q.Timeout < 0 || q.Timeout > longestWait:
		return q, message.New("question_timeout_range", "a question cannot wait for {timeout}; give a timeout of up to 24h", q.Timeout)
	}
	for i, option := range q.Options {
		label := Printable(option, maxOption)
		switch {
		case utf8.RuneCountInString(option) > maxOption:
			return q, message.New("option_too_long", "option {option} is over {limit} characters; shorten it", i+1, maxOption)
		case label == "":
			return q, message.New("option_empty", "option {option} is empty", i+1)
		case slices.Contains(clean.Options, label):
			return q, message.New("option_repeated", "option {option} is the same as an earlier one", i+1)
		}
		clean.Options = append(clean.Options, label)
	}
	return clean, nil
}

// Peek is what a session shows the person on request: its pane's screen, or
// the question or [Request] that it has put in the inbox. It is never stored or logged.
type Peek struct {
	// Text is printable, but for its line breaks.
	Text string `json:"text"`
	// Question is set if Text is no screen, and so is read from its top. Held is set too for a [Request].
	Question bool `json:"question,omitempty"`
	Held     bool `json:"held,omitempty"`
	// Options are in the dialog's own words and order.
	Options []Option `json:"options,omitempty"`
	// Top is the line of Text, from 0, where what the options answer starts.
	Top int `json:"top,omitempty"`
	// Fingerprint stands for all that the options answer.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Refusal says why a session that waits has no options here.
	Refusal string `json:"refusal,omitempty"`
	// RefusalDetail is Refusal with its code and arguments.
	RefusalDetail message.Message `json:"refusal_detail,omitzero"`
}

// Refused returns p's text alone, and why it has no options.
func (p Peek) Refused(why error) Peek {
	return Peek{Text: p.Text, Refusal: why.Error(), RefusalDetail: message.Of(why)}
}

// Why returns the refusal, with its code if that was sent.
func (p Peek) Why() message.Message { return message.Received(p.Refusal, p.RefusalDetail) }

// Option is one choice in a dialog.
type Option struct {
	Label string `json:"label"`
	// Typed is set if it asks for text, which can be given only in the session's own terminal.
	Typed bool `json:"typed,omitempty"`
	// Rule, if any, is what it allows from now on. The person must see and confirm that.
	Rule string `json:"rule,omitempty"`
	// Unavailable is set if it only keeps the other options at their numbers.
	Unavailable bool `json:"unavailable,omitempty"`
}

// Answer picks one of a [Peek]'s options.
type Answer struct {
	Session     string `json:"session"`
	Fingerprint string `json:"fingerprint"`
	// Option counts from 1.
	Option int `json:"option"`
	// Rule repeats the option's, to say that it was confirmed.
	Rule string `json:"rule,omitempty"`
}

// ErrUnconfirmed refuses an option whose rule has not been confirmed.
var ErrUnconfirmed = message.New("rule_unconfirmed", "that option adds a rule, which must be confirmed first")

// ErrSwapped refuses an answer to a dialog or question that is no longer as it was shown.
var ErrSwapped = message.New("dialog_changed", "the dialog has changed")

// Pick is [Peek.Option] for an answer that is to be carried out.
func (p Peek) Pick(a Answer) (Option, error) {
	picked, err := p.Option(a)
	if err == nil && picked.Rule != a.Rule {
		return Option{}, ErrUnconfirmed
	}
	return picked, err
}

// Option returns the option that a names, if p is still what a was given to.
func (p Peek) Option(a Answer) (Option, error) {
	switch {
	case p.Fingerprint == "" || p.Fingerprint != a.Fingerprint:
		return Option{}, ErrSwapped
	case a.Option < 1 || a.Option > len(p.Options) || p.Options[a.Option-1].Unavailable:
		return Option{}, message.New("no_option", "there is no option {option}", a.Option)
	case p.Options[a.Option-1].Typed:
		return Option{}, message.New("option_takes_text", "option {option} takes text; go to its terminal", a.Option)
	}
	return p.Options[a.Option-1], nil
}
