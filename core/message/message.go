// Package message gives each result, refusal and problem a code and named arguments beside its
// English, so that programs never compare words and a client can translate them.
// A message is written where it is said:
//
//	return message.New("not_running", "{session} is not running", s.ID)
//
// A code that some program tests for has a constant in codes.go:
//
//	errors.Is(err, message.NoSession) // also on the other side of a socket
package message

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Code names one kind of message. It is sent to clients, so it is never renamed or given another meaning.
type Code string

// Error lets a code be the target of [errors.Is].
func (c Code) Error() string { return string(c) }

// New returns a message. Its English has a placeholder for each of the values, in their order:
// {name}, or {name:q} for the value in quotes. A value that is an error becomes a cause.
// Bytes are text, and any other is printed with [fmt.Sprint].
func New(code Code, english string, values ...any) Message {
	if len(values) == 0 {
		return Message{Code: code, Text: english}
	}
	m := withValues(english, values)
	m.Code = code
	m.Text = m.fill(english, Message.Error)
	return m
}

// Plain returns words that have no code of their own, such as those of another program. No words give the zero message.
func Plain(words string) Message {
	if words == "" {
		return Message{}
	}
	return New(Unexpected, "{detail}", words)
}

// Message is something that AgentDeck tells a person. The zero value says nothing.
// Its maps are shared between copies, so nobody may change them.
type Message struct {
	Code Code `json:"code"`
	// Text is the English, with the arguments filled in. It serves a reader that does not know the code.
	Text string `json:"text"`
	// Args are the arguments that are the same in every language, such as an id or a path.
	Args map[string]string `json:"args,omitempty"`
	// Causes are the arguments that are messages themselves.
	Causes map[string]Message `json:"causes,omitempty"`

	// origin is the error that [Of] made the message from. It does not leave the process.
	origin error
}

func (m *Message) set(name string, value any) {
	if err, ok := value.(error); ok {
		if m.Causes == nil {
			m.Causes = map[string]Message{}
		}
		m.Causes[name] = Of(err)
		return
	}
	if m.Args == nil {
		m.Args = map[string]string{}
	}
	if bytes, ok := value.([]byte); ok {
		value = string(bytes)
	}
	m.Args[name] = fmt.Sprint(value)
}

// Error returns the English.
func (m Message) Error() string { return m.Text }

// IsZero reports whether the message says nothing.
func (m Message) IsZero() bool { return m.Code == "" && m.Text == "" }

// Equal reports whether both have the same code and the same arguments.
func (m Message) Equal(other Message) bool {
	return m.Code == other.Code && maps.Equal(m.Args, other.Args) && maps.EqualFunc(m.Causes, other.Causes, Message.Equal)
}

// Is lets [errors.Is] find the message by its code, or by another message with that code.
func (m Message) Is(target error) bool {
	switch target := target.(type) {
	case Code:
		return target == m.Code
	case Message:
		return target.Code == m.Code && m.Code != Unexpected
	}
	return false
}

// Unwrap lets [errors.Is] and [errors.As] see the causes.
func (m Message) Unwrap() []error {
	if m.origin != nil {
		return []error{m.origin}
	}
	causes := make([]error, 0, len(m.Causes))
	for _, name := range slices.Sorted(maps.Keys(m.Causes)) {
		causes = append(causes, m.Causes[name])
	}
	return causes
}

// Of returns err as a message with the same words. An error that has no code of its own,
// such as one from the system, is [Unexpected]. A nil error gives the zero message.
func Of(err error) Message {
	switch err := err.(type) { //nolint:errorlint // a wrapper may add words, so each layer is looked at
	case nil:
		return Message{}
	case Message:
		return err
	}
	m := wrappedBy(err)
	if words := err.Error(); m.Text != words || m.IsZero() {
		inner := m
		m = New(Unexpected, "{detail}", words)
		if !inner.IsZero() && (inner.Code != Unexpected || inner.Causes != nil) {
			m.set("cause", inner) // so that a client still finds its code
		}
	}
	m.origin = err
	return m
}

// wrappedBy returns what err wraps, as one message.
func wrappedBy(err error) Message {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return Of(errors.Unwrap(err))
	}
	var all Message
	for _, part := range joined.Unwrap() {
		if all.IsZero() {
			all = Of(part)
		} else {
			all = New(Several, "{first}\n{second}", all, part)
		}
	}
	return all
}

// Received returns what another process said: the message if it sent one, and
// otherwise its English alone, which is all that a version without codes sends.
func Received(text string, m Message) Message {
	if m.IsZero() {
		return Plain(text)
	}
	return m
}

// maxDepth is how many levels of causes [Message.Clean] keeps.
const maxDepth = 8

// Clean returns a copy in which every piece of text has passed through clean.
// Use it on a message that holds text from outside, before that is shown.
func (m Message) Clean(clean func(string) string) Message { return m.cleanTo(maxDepth, clean) }

func (m Message) cleanTo(depth int, clean func(string) string) Message {
	if depth == 0 {
		return Plain(clean(m.Text))
	}
	out := Message{Code: Code(clean(string(m.Code))), Text: clean(m.Text)}
	for name, value := range m.Args {
		out.set(clean(name), clean(value))
	}
	for name, cause := range m.Causes {
		out.set(clean(name), cause.cleanTo(depth-1, clean))
	}
	return out
}

// Texts returns the English of each message.
func Texts(messages []Message) []string {
	var texts []string
	for _, m := range messages {
		texts = append(texts, m.Text)
	}
	return texts
}
