// Package hotkey listens for one key, whichever window has the focus.
package hotkey

import (
	"context"
	"fmt"

	"agentdeck/core/deck"
	"agentdeck/core/message"
	"agentdeck/core/prefs"
)

var errTaken = message.Plain(message.Phrase("another program has it; choose another with desktop.hotkey"))

// Run listens for the preferred key until ctx or the deck ends, and calls pressed for one press at a time.
// It calls report when the status is wrong about why the key cannot be had. On a desktop that can have none, it does nothing.
func Run(ctx context.Context, d deck.Deck, pressed func(), report func(problem string)) {
	if !mayWork() {
		return
	}
	presses := make(chan struct{}, 4)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-presses:
				pressed()
			}
		}
	}()
	press := func() {
		select {
		case presses <- struct{}{}:
		default:
		}
	}
	release := func() {}
	held := prefs.Off
	problem := ""
	defer func() { release() }()
	for status, err := range d.Follow(ctx) {
		if err != nil {
			return
		}
		if key := status.Prefs.Hotkey; key != held {
			release()
			held = key
			release, problem = take(key, press)
		}
		if status.HotkeyProblem != problem {
			report(problem)
		}
	}
}

func take(key string, press func()) (release func(), problem string) {
	chord, err := prefs.ParseChord(key)
	if err == nil && chord != (prefs.Chord{}) {
		release, err = grab(chord, press)
	}
	if err != nil {
		problem = fmt.Sprintf("hotkey %s: %v", key, err)
	}
	if release == nil {
		release = func() {}
	}
	return release, problem
}

// modifiersOf returns those that the chord has, each in a system's own terms.
func modifiersOf[T any](c prefs.Chord, ctrl, alt, shift, super T) []T {
	var held []T
	if c.Ctrl {
		held = append(held, ctrl)
	}
	if c.Alt {
		held = append(held, alt)
	}
	if c.Shift {
		held = append(held, shift)
	}
	if c.Super {
		held = append(held, super)
	}
	return held
}

// mask returns the chord's modifiers in a system's own bits.
func mask(c prefs.Chord, ctrl, alt, shift, super uint32) (bits uint32) {
	for _, bit := range modifiersOf(c, ctrl, alt, shift, super) {
		bits |= bit
	}
	return bits
}
