// Package input is the one path by which anything is typed into an agent. No other package sends keys.
package input

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/nesting"
	"agentdeck/providers/proc"
	"agentdeck/providers/rules"
	"agentdeck/providers/terminal"
)

const (
	// The pause between looks at a screen that is not yet as wanted grows from the first to the last.
	firstPause, lastPause = 20 * time.Millisecond, 150 * time.Millisecond
	// drawWithin is how long a screen may lag behind the state, and echoWithin behind a paste.
	drawWithin = 2 * time.Second
	echoWithin = 8 * time.Second
	// stopWithin is how long a turn may take to stop once its CLI has taken the keys.
	stopWithin = 1500 * time.Millisecond
	// keyGap parts a key from the paste or key before it, or CLIs take the two for one.
	keyGap = 150 * time.Millisecond
	// escapeGap parts the Escape that leaves INSERT from the next. Two within 500 ms can wipe the draft instead.
	escapeGap = 650 * time.Millisecond
)

// Why a screen takes no input. Those that may pass in a moment wrap errNotYet.
var (
	errDialog     = message.New("dialog_open", "a dialog is open")
	errTakesNoKey = message.New("no_keys", "it takes no keys")
	errNested     = message.New("inside_another_program", "it runs inside another program, such as an editor, which may not hand keys on")
	errUnbound    = message.New("action_has_no_key", "you have bound that action to a key that AgentDeck cannot send; see the CLI's key bindings")
	errDraft      = message.New("prompt_has_draft", "its prompt holds a draft")
	errNotReading = message.New("reads_no_keys", "it has not read the keys that it was sent, and may have hung")
	errNotYet     = message.New("its_screen", "its screen")
	errNoBox      = message.New("shows_no_prompt", "{screen} shows no prompt", errNotYet)
	errBusy       = message.New("shows_a_turn", "{screen} shows a turn under way", errNotYet)
	errVimMode    = message.New("shows_other_vim_mode", "{screen} shows another mode of its vim keys", errNotYet)
	errNoEcho     = message.New("text_not_shown", "{screen} does not show exactly the text that was pasted", errNotYet)
)

// keyboard is the one way in which anything is typed into an agent. Before each
// paste or key it checks the session's state, its process and its screen, and
// the terminal checks the screen again as it sends.
type keyboard struct {
	server terminal.Server
	sender terminal.Sender // nil if the server takes no keys
	pane   string
	key    session.Key
	// rules has the CLI's built-in rules as well as the user's, which so cannot hide a dialog.
	rules   []*rules.Set
	prompt  *rules.Prompt
	keys    keymap
	answers []rules.Answer
	state   func() session.State
	// touched is set once anything may have reached the pane.
	touched bool
	// toldSize is set once the agent has been told to read its pane's size again.
	toldSize bool
}

// submit types text into an empty prompt, and sends Enter once that holds the text.
// ctx can stop it only before the paste, so that no text is left half sent.
func (k *keyboard) submit(ctx context.Context, text string) error {
	if k.keys.submit == "" {
		return errUnbound
	}
	// With invisible marks, one CLI wants a second Enter, and another draws stray letters.
	text = session.Visible(text)
	uncancelled := context.WithoutCancel(ctx)
	switched := false
	var pastedInto terminal.View
	err := k.when(ctx, session.AtRest, drawWithin, func(v terminal.View, in rules.Input) error {
		switch {
		case !in.Empty:
			return errDraft
		case proc.UnreadInput(v.TTY) > 0:
			return errNotReading
		case !in.Normal:
			pastedInto = v
			return k.send(uncancelled, v, in.Row, terminal.Input{Text: endWord(text)})
		case !switched:
			if err := k.sender.SendIfUnchanged(ctx, v, in.Row, terminal.Input{Key: "i"}); err != nil { // no text is left by that
				return err
			}
			switched = true
		}
		return errVimMode
	})
	if err != nil {
		return err
	}
	err = k.enter(uncancelled, text)
	if err != nil && k.takeBack(uncancelled, pastedInto, endWord(text)) {
		return errNotReading
	}
	return err
}

// enter submits the prompt once it holds the text.
func (k *keyboard) enter(ctx context.Context, text string) error {
	var echoed time.Time
	return k.when(ctx, session.AtRest, echoWithin, func(v terminal.View, in rules.Input) error {
		switch {
		case !in.Holds(text):
			echoed = time.Time{}
		case echoed.IsZero():
			echoed = time.Now()
		case time.Since(echoed) >= keyGap:
			return k.send(ctx, v, in.Row, terminal.Input{Key: k.keys.submit})
		}
		return errNoEcho
	})
}

// takeBack takes a paste out of the terminal again if the agent has read none of it, and reports whether it did.
// The prompt can then stay queued, and no shell gets it when that agent is killed.
func (k *keyboard) takeBack(ctx context.Context, v terminal.View, text string) bool {
	paste := ansi.BracketedPasteStart + strings.ReplaceAll(text, "\n", "\r") + ansi.BracketedPasteEnd
	if proc.UnreadInput(v.TTY) != len(paste) || string(proc.TakeInput(v.TTY, len(paste))) != paste {
		return false
	}
	k.touched = false
	// For as long as this space lies unread, nothing more is pasted. If it cannot be sent, the next paste is taken back too.
	_ = k.sender.SendIfUnchanged(ctx, v, 0, terminal.Input{Text: " "})
	return true
}

// endWord adds a space after a last word such as @file or one\, where Enter would complete it or break the line.
func endWord(text string) string {
	if strings.ContainsAny(text[strings.LastIndexAny(text, " \t\n")+1:], `@#$/\:`) {
		return text + " "
	}
	return text
}

// interrupt sends the keys that end a turn, each only while the input box shows.
func (k *keyboard) interrupt(ctx context.Context) error {
	if k.keys.interrupt == nil {
		return errUnbound
	}
	if err := k.leaveInsert(ctx); err != nil {
		return err
	}
	if err := k.pressInterrupt(ctx); err != nil {
		return err
	}
	// A CLI that counts presses forgets them on a timer, and that of an earlier press may run out between two of ours.
	if len(k.keys.interrupt) > 1 && k.keepsWorking(ctx) {
		_ = k.pressInterrupt(ctx) // the turn may end meanwhile, and the caller sees how it went
	}
	return nil
}

// keepsWorking reports whether both the state and the screen go on showing a turn for as long as one takes to stop.
func (k *keyboard) keepsWorking(ctx context.Context) bool {
	err := retry(stopWithin, func() error {
		v, err := k.server.View(ctx, k.pane)
		if err == nil && k.state() == session.Running && k.shown(v).Has(session.Running) {
			return errBusy
		}
		return nil
	})
	return err != nil
}

func (k *keyboard) pressInterrupt(ctx context.Context) error {
	for i, key := range k.keys.interrupt {
		if i > 0 {
			time.Sleep(keyGap)
		}
		press := func(v terminal.View, in rules.Input) error { return k.pressInTurn(ctx, v, in, key) }
		if err := k.when(ctx, session.SetOf(session.Running), drawWithin, press); err != nil {
			return err
		}
	}
	return nil
}

// leaveInsert takes vim keys out of INSERT, where the key that interrupts might do only that.
func (k *keyboard) leaveInsert(ctx context.Context) error {
	pressed := false
	err := k.when(ctx, session.SetOf(session.Running), drawWithin, func(v terminal.View, in rules.Input) error {
		switch {
		case !in.Insert:
			return nil
		case !pressed:
			if err := k.pressInTurn(ctx, v, in, "Escape"); err != nil {
				return err
			}
			pressed = true
		}
		return errVimMode
	})
	if err == nil && pressed {
		time.Sleep(escapeGap)
	}
	return err
}

// pressInTurn sends a key to a running agent, unless that could cost a draft.
func (k *keyboard) pressInTurn(ctx context.Context, v terminal.View, in rules.Input, key string) error {
	// Other keys wipe a draft, and with no sign of work, what looks like one may be a dialog that no rule knows.
	if !in.Empty && (key != "Escape" || !k.shown(v).Has(session.Running)) {
		return errDraft
	}
	return k.send(ctx, v, in.Row, terminal.Input{Key: key})
}

// send types, unless the screen has changed from the given row down, and notes that the pane may have been touched.
func (k *keyboard) send(ctx context.Context, v terminal.View, row int, in terminal.Input) error {
	err := k.sender.SendIfUnchanged(ctx, v, row, in)
	if !errors.Is(err, terminal.ErrChanged) {
		k.touched = true
	}
	return err
}

// when calls act once the pane is fit for it, and again for as long as it is too early.
func (k *keyboard) when(ctx context.Context, states session.StateSet, within time.Duration, act func(terminal.View, rules.Input) error) error {
	return retry(within, func() error {
		v, err := k.server.View(ctx, k.pane)
		if err != nil {
			return err
		}
		k.redrawIfCut(ctx, v)
		in, err := k.inputBox(v, states)
		if errors.Is(err, errNoBox) {
			k.tellSize()
		}
		if err != nil {
			return err
		}
		return act(v, in)
	})
}

// tellSize has the agent read its pane's size again, once. A CLI that was suspended
// during a resize never heard of it, and may go on drawing a box that no longer fits.
func (k *keyboard) tellSize() {
	if !k.toldSize {
		k.toldSize = true
		proc.SignalResize(k.key)
	}
}

// redrawIfCut has the agent draw its screen again if a resize has cut rows of it, which no key may be sent into.
func (k *keyboard) redrawIfCut(ctx context.Context, v terminal.View) {
	redrawer, can := k.server.(terminal.Redrawer)
	if can {
		redrawer.RedrawIfCut(ctx, v)
	}
}

// retry calls try, and again for as long as it is too early.
func retry(within time.Duration, try func() error) error {
	deadline := time.Now().Add(within)
	pauses := wake.NewBackoff(firstPause, lastPause)
	for {
		late := time.Now().After(deadline)
		err := try()
		tooEarly := errors.Is(err, errNotYet) || errors.Is(err, errNotReading) || errors.Is(err, terminal.ErrChanged)
		if late || !tooEarly {
			return err
		}
		time.Sleep(pauses.Next())
	}
}

// inputBox returns the input box in a view, unless the agent must not be typed into.
func (k *keyboard) inputBox(v terminal.View, states session.StateSet) (rules.Input, error) {
	if err := k.checkKeysReachAgent(v); err != nil {
		return rules.Input{}, err
	}
	state := k.state()
	if !states.Has(state) {
		return rules.Input{}, message.New("state_changed", "it is now {state}", state.Label())
	}
	solid := v.Solid
	if k.prompt.GreyHints {
		solid = v.Vivid
	}
	in, found := k.prompt.Read(v.Screen, solid)
	shown := k.shown(v)
	switch {
	case shown&session.Blocked != 0:
		return in, errDialog
	case shown.Has(session.Running) && !states.Has(session.Running):
		return in, errBusy
	case !found:
		return in, errNoBox
	}
	return in, nil
}

// shown returns every state that a rule sees on the pane's screen or in its title.
// Here the shape of a dialog counts whatever the rules say, and so does a menu.
func (k *keyboard) shown(v terminal.View) (states session.StateSet) {
	for _, set := range k.rules {
		r := set.Read(v.Screen, v.Title)
		states |= r.Screen.States | r.Title.States
		if set.ShowsDialog(v.Screen) {
			states |= session.SetOf(session.NeedsInput)
		}
	}
	return states
}

// checkKeysReachAgent returns an error unless keys sent to the pane go to the agent, and to it alone.
func (k *keyboard) checkKeysReachAgent(v terminal.View) error {
	p, err := proc.Again(k.key)
	switch {
	case err != nil:
		return err
	case !nesting.InFront(p, v.TTY):
		return message.New("not_in_front", "it is not the program in front in its pane")
	case nesting.Of(p, v.TTY).Opaque:
		return errNested
	case v.Synchronized:
		return message.New("pane_synchronized", "its pane has synchronize-panes on")
	case v.InputOff:
		return message.New("pane_input_off", "its pane has input turned off")
	}
	return nil
}
