package input

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"agentdeck/core/session"
	"agentdeck/providers/rules"
	"agentdeck/providers/terminal/tmux"
)

const (
	// takenWithin is how long a CLI may take to show that it has taken a key.
	takenWithin = 8 * time.Second
	// redrawWithin is how long after a key its dialog may be only half drawn.
	redrawWithin = 500 * time.Millisecond
)

var (
	errUnread   = errors.New("no rule reads this dialog's options")
	errTooTall  = errors.New("the dialog is taller than its pane; go to its terminal")
	errNotTaken = fmt.Errorf("%w does not show that it took the key", errNotYet)
)

// dialog reads the dialog in a view, unless the agent must not be answered.
func (k *keyboard) dialog(v tmux.View) (peek session.Peek, d rules.Dialog, err error) {
	if !k.server.TakesKeys() {
		return peek, d, errTakesNoKey
	}
	if err = k.reaches(v); err != nil {
		return peek, d, err
	}
	var shown session.StateSet
	for _, set := range k.rules {
		shown |= set.ReadScreen(v.Screen).States // a title proves no dialog
	}
	d, found := rules.ReadDialog(k.answers, v.Screen, v.Ground)
	if !found || shown&session.Blocked == 0 || !k.state().Blocked() {
		return peek, d, errUnread
	}
	if d.Cut {
		return peek, d, errTooTall
	}
	peek.Top, peek.Fingerprint = d.Row, fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, k.key, d.Text)))
	for _, o := range d.Options {
		peek.Options = append(peek.Options, session.Option{Label: session.Printable(o.Label, len(o.Label)), Typed: o.Typed})
	}
	return peek, d, nil
}

// answer moves the dialog's cursor to the option, a step at a time, and picks it. Before each key the dialog
// must be the one that was shown, and have taken the key before. None is sent twice: a slow CLI would take both.
func (k *keyboard) answer(ctx context.Context, a session.Answer) (picked session.Option, err error) {
	const nowhere = -1
	expect, entered, moved := nowhere, false, time.Time{}
	for err == nil && !entered {
		err = retry(takenWithin, func() error {
			v, d, option, err := k.reread(ctx, a)
			switch {
			case err != nil && time.Since(moved) > redrawWithin:
				return err
			case err != nil, expect != nowhere && d.Cursor != expect:
				return errNotTaken
			}
			key, step := d.Toward(a.Option - 1)
			if err = k.sent(k.server.Press(ctx, v, d.Row, key)); err == nil {
				picked, expect, entered, moved = option, d.Cursor+step, step == 0, time.Now()
			}
			return err
		})
	}
	switch {
	case err != nil && !k.touched:
		return picked, fmt.Errorf("%w, so nothing was sent", err)
	case err != nil:
		return picked, fmt.Errorf("%w, so it was left with its cursor moved", err)
	}
	return picked, k.awaitTaken(ctx, a)
}

// reread returns the pane and its dialog, if that is the one which a answers.
func (k *keyboard) reread(ctx context.Context, a session.Answer) (v tmux.View, d rules.Dialog, picked session.Option, err error) {
	if v, err = k.server.View(ctx, k.pane); err != nil {
		return v, d, picked, err
	}
	peek, d, err := k.dialog(v)
	if err == nil || errors.Is(err, errUnread) || errors.Is(err, errTooTall) {
		picked, err = peek.Pick(a)
	}
	return v, d, picked, err
}

// awaitTaken waits for the dialog to go.
func (k *keyboard) awaitTaken(ctx context.Context, a session.Answer) error {
	return retry(takenWithin, func() error {
		if _, _, _, err := k.reread(ctx, a); err == nil {
			return fmt.Errorf("the key was sent, but %w still shows such a dialog", errNotYet)
		}
		return nil
	})
}
