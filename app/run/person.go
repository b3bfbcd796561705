package run

import (
	"bytes"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"agentdeck/providers/terminal/relay/wire"
)

// person is what the terminal's input has shown of the one who sits at it. It keeps times, and never what was typed.
type person struct {
	mu        sync.Mutex
	focused   *bool
	lastKey   time.Time
	lastInput time.Time
}

// inputKind is what one sequence from the terminal is.
type inputKind int

const (
	inputKey inputKind = iota
	inputMouse
	inputFocus
	inputBlur
	inputAnswer // to a query of the program's
)

// observe takes one read from the terminal. A sequence that two reads split counts as a key, which errs on the safe side.
func (p *person) observe(data []byte, now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(data) > 0 {
		sequence, _, n, _ := ansi.DecodeSequence(data, ansi.NormalState, nil)
		data = data[max(n, 1):]
		switch kindOf(sequence) {
		case inputKey:
			p.lastKey = now
			p.lastInput = now
		case inputMouse:
			p.lastInput = now
		case inputFocus:
			p.focused = new(true)
		case inputBlur:
			p.focused = new(false)
		case inputAnswer:
		}
	}
}

// answerEndings are the last bytes of the CSI sequences in which terminals report attributes, the cursor, modes, sizes and status.
const answerEndings = "cRytn"

func kindOf(sequence []byte) inputKind {
	body, isCSI := bytes.CutPrefix(sequence, []byte("\x1b["))
	if !isCSI {
		isString := ansi.HasOscPrefix(sequence) || ansi.HasDcsPrefix(sequence) || ansi.HasApcPrefix(sequence)
		if isString && len(sequence) > 2 { // alone, the prefix is a key with Alt
			return inputAnswer
		}
		return inputKey
	}
	switch {
	case len(body) == 0:
		return inputKey
	case string(body) == "I":
		return inputFocus
	case string(body) == "O":
		return inputBlur
	case body[0] == '<':
		return inputMouse
	case body[0] == '?', body[0] == '>':
		return inputAnswer
	case len(body) > 1 && bytes.ContainsAny(body[len(body)-1:], answerEndings):
		return inputAnswer
	}
	return inputKey
}

func (p *person) typedSince(t time.Time) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lastKey.After(t)
}

func (p *person) report() wire.Person {
	p.mu.Lock()
	defer p.mu.Unlock()
	return wire.Person{Focused: p.focused, LastInput: p.lastInput}
}
