package input

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/rules"
	"agentdeck/providers/terminal"
)

const (
	// takenWithin is how long a CLI may take to show that it has taken a key.
	takenWithin = 8 * time.Second
	// redrawWithin is how long after a key its dialog may be only half drawn.
	redrawWithin = 500 * time.Millisecond
)

var (
	errUnread   = message.New("dialog_not_read", "no rule reads this dialog's options")
	errTooTall  = message.New("dialog_too_tall", "the dialog is taller than its pane; go to its terminal")
	errNotTaken = message.New("key_not_shown", "{screen} did not react to the key", errNotYet)
)

// dialog is one that a pane showed at one moment.
type dialog struct {
	rules.Dialog
	view terminal.View
	// peek is what the person is shown of it.
	peek session.Peek
}

// readDialog reads the dialog in a view, unless the agent must not be answered.
func (k *keyboard) readDialog(v terminal.View) (dialog, error) {
	if k.sender == nil {
		return dialog{}, errTakesNoKey
	}
	if err := k.checkKeysReachAgent(v); err != nil {
		return dialog{}, err
	}
	var shown session.StateSet
	for _, set := range k.rules {
		shown |= set.ReadScreen(v.Screen).States // a title proves no dialog
	}
	read, found := rules.ReadDialog(k.answers, v.Screen, v.Backgrounds)
	if !found || shown&session.Blocked == 0 || !k.state().Blocked() {
		return dialog{}, errUnread
	}
	if read.Cut {
		return dialog{}, errTooTall
	}
	peek := session.Peek{Top: read.Row, Fingerprint: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, k.key, read.Text)))}
	for _, o := range read.Options {
		peek.Options = append(peek.Options, session.Option{Label: session.Printable(o.Label, len(o.Label)), Typed: o.Typed})
	}
	return dialog{Dialog: read, view: v, peek: peek}, nil
}

// dialogFor reads the pane again. It returns its dialog and the option that a picks, if that is the dialog which a answers.
func (k *keyboard) dialogFor(ctx context.Context, a session.Answer) (dialog, session.Option, error) {
	v, err := k.server.View(ctx, k.pane)
	if err != nil {
		return dialog{}, session.Option{}, err
	}
	d, err := k.readDialog(v)
	anotherScreen := errors.Is(err, errUnread) || errors.Is(err, errTooTall) // for which Pick has the words
	if err != nil && !anotherScreen {
		return dialog{}, session.Option{}, err
	}
	option, err := d.peek.Pick(a)
	return d, option, err
}

// progress is how far an answer has come.
type progress struct {
	// lastKey is when the last key was sent, if any was, and cursor is where that must leave the cursor.
	lastKey time.Time
	cursor  int
	option  session.Option
	picked  bool
}

// answer moves the dialog's cursor to the option, a step at a time, and picks it.
func (k *keyboard) answer(ctx context.Context, a session.Answer) (session.Option, error) {
	var p progress
	for !p.picked {
		err := retry(takenWithin, func() error { return k.step(ctx, a, &p) })
		if err != nil && k.touched {
			return p.option, message.New("cursor_left_moved", "{cause}, so it was left with its cursor moved", err)
		}
		if err != nil {
			return p.option, message.New("answer_not_sent", "{cause}, so nothing was sent", err)
		}
	}
	return p.option, k.awaitTaken(ctx, a)
}

// step sends the next key. The dialog must be the one that was shown, and have taken
// the key before. No key is sent twice: a slow CLI would take both.
func (k *keyboard) step(ctx context.Context, a session.Answer, p *progress) error {
	d, option, err := k.dialogFor(ctx, a)
	if err != nil && time.Since(p.lastKey) > redrawWithin {
		return err
	}
	cursorLags := !p.lastKey.IsZero() && d.Cursor != p.cursor
	if err != nil || cursorLags {
		return errNotTaken
	}
	key, moves := d.Toward(a.Option - 1)
	if err := k.send(ctx, d.view, d.Row, terminal.Input{Key: key}); err != nil {
		return err
	}
	*p = progress{lastKey: time.Now(), cursor: d.Cursor + moves, option: option, picked: moves == 0}
	return nil
}

// awaitTaken waits for the dialog to go.
func (k *keyboard) awaitTaken(ctx context.Context, a session.Answer) error {
	return retry(takenWithin, func() error {
		if _, _, err := k.dialogFor(ctx, a); err == nil {
			return message.New("dialog_still_shown", "the key was sent, but {screen} still shows such a dialog", errNotYet)
		}
		return nil
	})
}
