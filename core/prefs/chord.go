package prefs

import (
	"strconv"
	"strings"

	"agentdeck/core/message"
)

// Chord is a key with its modifiers. Its zero value is no hotkey.
type Chord struct {
	Ctrl, Alt, Shift, Super bool
	// Char is a lower-case letter, a digit or a space. If it is 0, F is a function key's number.
	Char byte
	F    int
}

// ParseChord reads a hotkey such as "ctrl+alt+j", or [Off].
func ParseChord(text string) (c Chord, err error) {
	if text == Off || text == "" {
		return c, nil
	}
	parts := strings.Split(strings.ToLower(strings.ReplaceAll(text, " ", "")), "+")
	modifiers := map[string]*bool{
		"ctrl": &c.Ctrl, "control": &c.Ctrl, "alt": &c.Alt, "option": &c.Alt, "shift": &c.Shift,
		"super": &c.Super, "cmd": &c.Super, "win": &c.Super,
	}
	for _, name := range parts[:len(parts)-1] {
		if modifiers[name] == nil {
			return Chord{}, message.New("not_a_modifier", "{name:q} is not a modifier; use ctrl, alt, shift or super", name)
		}
		*modifiers[name] = true
	}
	key := parts[len(parts)-1]
	c.Char, c.F = parseKey(key)
	if c.Char == 0 && c.F == 0 {
		return Chord{}, message.New("not_a_key", "{name:q} is not a key; use a letter, a digit, space or f1 to f12", key)
	}
	if c.Char != 0 && !c.Ctrl && !c.Alt && !c.Super {
		return Chord{}, message.New("hotkey_needs_modifier", "{hotkey:q} would take a key that you type with; add ctrl, alt or super", text)
	}
	return c, nil
}

// parseKey returns the key's character, or its number if it is a function key. Both are 0 for an unknown key.
func parseKey(key string) (char byte, f int) {
	if key == "space" {
		return ' ', 0
	}
	if len(key) == 1 && strings.ContainsAny(key, "abcdefghijklmnopqrstuvwxyz0123456789") {
		return key[0], 0
	}
	if number, ok := strings.CutPrefix(key, "f"); ok {
		if n, err := strconv.Atoi(number); err == nil && n >= 1 && n <= 12 {
			return 0, n
		}
	}
	return 0, 0
}
