package relay

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"agentdeck/providers/terminal"
	"agentdeck/providers/terminal/relay/wire"
)

// keysLast is how long a relay may take to type. It is well within the deadline, so that a call that fails has no later effect.
const keysLast = deadline / 2

// View implements [terminal.Server].
func (s *server) View(ctx context.Context, _ string) (terminal.View, error) {
	screen, err := s.read(ctx, true)
	if err != nil {
		return terminal.View{}, err
	}
	stamp, err := json.Marshal(screen.Stamp)
	if err != nil {
		return terminal.View{}, err
	}
	v := terminal.NewView(paneID, screen.Title, screen.Text)
	v.Size = sizeOf(screen)
	v.TTY = s.hello.TTY
	v.Stamp = string(stamp)
	if !screen.Stamp.CursorHidden {
		v.NoteCursor(screen.Stamp.X, screen.Stamp.Y)
	}
	return v, nil
}

// SendIfUnchanged implements [terminal.Sender].
func (s *server) SendIfUnchanged(ctx context.Context, v terminal.View, row int, in terminal.Input) error {
	rows := strings.Split(v.Screen, "\n")
	keys := &wire.Keys{FirstRow: row, Text: strings.Join(rows[min(row, len(rows)):], "\n"), Expires: time.Now().Add(keysLast)}
	if err := json.Unmarshal([]byte(v.Stamp), &keys.Stamp); err != nil {
		return err
	}
	data, err := encode(in, keys.Stamp)
	if err != nil {
		return err
	}
	keys.Data = data
	reply, err := s.call(ctx, wire.Request{Op: wire.Send, Keys: keys})
	if err != nil {
		return err
	}
	switch reply.Refusal {
	case "":
		return nil
	case wire.Changed, wire.Expired:
		return terminal.ErrChanged
	case wire.Typing:
		return errTyping
	case wire.Cut:
		return errCut
	}
	return fmt.Errorf("agentdeck run (pid %d) could not type: %s", s.process.PID, reply.Refusal)
}

// RedrawIfCut implements [terminal.Redrawer].
func (s *server) RedrawIfCut(ctx context.Context, v terminal.View) {
	if strings.Contains(v.Screen, wire.CutMark) {
		_, _ = s.call(ctx, wire.Request{Op: wire.Redraw}) // the next view shows how it went
	}
}

// refusalError is a [terminal.ErrChanged] with its own words.
type refusalError string

const (
	errTyping refusalError = "someone is typing in its terminal"
	errCut    refusalError = "a resize has cut its prompt off; have it draw again, as with Ctrl-L"
)

func (e refusalError) Error() string { return string(e) }
func (refusalError) Unwrap() error   { return terminal.ErrChanged }

// encode returns the bytes that a terminal sends for a key or a paste, in the modes that the program has set.
func encode(in terminal.Input, modes wire.Stamp) (string, error) {
	if in.Key != "" {
		return encodeKey(in.Key, modes)
	}
	// With no escape in it, a text cannot end its brackets.
	text := strings.NewReplacer("\n", "\r", "\x1b", "").Replace(in.Text)
	if !modes.BracketedPaste {
		return text, nil
	}
	return ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd, nil
}

var (
	namedKeys = map[string]string{"Enter": "\r", "M-Enter": "\x1b\r", "Escape": "\x1b"}
	arrowKeys = map[string]string{"Up": "A", "Down": "B", "Right": "C", "Left": "D"}
)

func encodeKey(name string, modes wire.Stamp) (string, error) {
	if len(name) == 1 {
		return name, nil
	}
	if data, ok := namedKeys[name]; ok {
		return data, nil
	}
	if letter, ok := arrowKeys[name]; ok {
		if modes.ApplicationCursor {
			return "\x1bO" + letter, nil
		}
		return "\x1b[" + letter, nil
	}
	if letter, ok := strings.CutPrefix(name, "C-"); ok && len(letter) == 1 {
		return string([]byte{letter[0] & 0x1F}), nil
	}
	return "", fmt.Errorf("the key %s cannot be sent", name)
}
