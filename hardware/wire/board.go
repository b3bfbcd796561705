package wire

import (
	"bytes"
	"fmt"
	"strings"
)

// Message is a [Ready], [Ack], [Button], [HeartbeatReply] or [Echo].
type Message interface{ message() }

// Ready answers a [Hello]. It has this form in every version of the protocol.
type Ready struct {
	Protocol, Firmware int
	Nonce              uint32
	// Display is the panel's I2C address, or 0 if none answers.
	Display int
}

// Ack answers a [Frame]. Unless Shown, the board's copy was wrong and the panel is unchanged.
type Ack struct {
	Seq   int
	Shown bool
}

// Button is a debounced edge.
type Button struct {
	// Event counts from 1 in each session. A gap means that edges were lost.
	Event int
	// Input is 1 to 4, for GP2 to GP5.
	Input int
	Down  bool
}

// HeartbeatReply answers a [Heartbeat], with the display as in [Ready] and the number of the latest event.
type HeartbeatReply struct{ Display, Event int }

// Echo is a line of the host's own that came back, as it does from the REPL.
type Echo struct{}

func (Ready) message()          {}
func (Ack) message()            {}
func (Button) message()         {}
func (HeartbeatReply) message() {}
func (Echo) message()           {}

// Decoder finds messages in a stream and drops all else. Its zero value is ready to use.
type Decoder struct {
	line []byte // from the start character on; empty between lines
}

const trailerLen = len("*00000000")

// Feed takes the next bytes, and returns the messages that they complete.
func (d *Decoder) Feed(data []byte) []Message {
	var messages []Message
	for _, c := range data {
		switch {
		case c == boardStart || c == hostStart:
			d.line = append(d.line[:0], c)
		case len(d.line) == 0 || len(d.line) == maxLine:
			d.line = d.line[:0]
		default:
			d.line = append(d.line, c)
		}
		// The checksum ends a line, because the REPL does not echo the newline.
		if star := len(d.line) - trailerLen; star > 0 && d.line[star] == '*' {
			if m := decode(d.line[0], d.line[1:star], d.line[star:]); m != nil {
				messages = append(messages, m)
			}
			d.line = d.line[:0]
		}
	}
	return messages
}

func decode(start byte, body, trailer []byte) Message {
	if !bytes.Equal(trailer, appendTrailer(nil, body)) {
		return nil
	}
	if start == hostStart {
		return Echo{}
	}
	kind, fields, _ := strings.Cut(string(body), " ")
	m, ok := parse(kind, fields)
	if !ok {
		return nil
	}
	return m
}

// parse ignores fields after those that it knows.
func parse(kind, fields string) (_ Message, ok bool) {
	scan := func(format string, into ...any) bool {
		_, err := fmt.Sscanf(fields, format, into...)
		return err == nil
	}
	var word string
	switch kind {
	case "ready":
		var m Ready
		ok = scan("%d %d %d %d", &m.Protocol, &m.Firmware, &m.Nonce, &m.Display)
		return m, ok
	case "A":
		var m Ack
		ok = scan("%d %s", &m.Seq, &word)
		m.Shown = word == "ok"
		return m, ok
	case "B":
		var m Button
		ok = scan("%d %d %s", &m.Event, &m.Input, &word)
		m.Down = word == "down"
		return m, ok && m.Input >= 1 && m.Input <= 4 && (m.Down || word == "up")
	case "K":
		var m HeartbeatReply
		ok = scan("%d %d", &m.Display, &m.Event)
		return m, ok
	}
	return nil, false
}
