// Package prefs holds the desktop's settings. Each can be set in the config file or
// from the menu, and for each key the later change wins.
//
// A new setting goes in this file: a field of [Prefs], a value in [Default] unless that
// is zero, and a line in [Prefs.Check] if some values are wrong. The config file, the store
// and the protocol then carry it. To offer it in the tray and the window, add a line to ui/menu/settings.go.
package prefs

import (
	"runtime"
	"slices"
	"strings"
	"time"

	"agentdeck/core/message"
)

// The window's scale is the size of one pixel of the display.
const (
	MinScale = 2
	MaxScale = 6
)

// Colors lists the display's colours.
func Colors() []string { return []string{"white", "blue", "amber", "green"} }

// Kinds lists what can notify: each state that alerts, and an agent that has gone quiet.
func Kinds() []string { return []string{"needs_approval", "needs_input", "error", "done", Quiet} }

// Quiet is the one kind that is not a state.
const Quiet = "quiet"

// Off is the value of quiet hours or a hotkey that there are none of.
const Off = "off"

// Auto is the language that follows the system's.
const Auto = "auto"

// Languages lists the values of the language.
func Languages() []string { return []string{Auto, "en", "zh"} }

// Prefs are the preferences in force. Those with a TOML name are the config's [desktop] table.
type Prefs struct {
	Scale      int      `json:"scale" toml:"scale"`
	Color      string   `json:"color" toml:"color"`
	OnTop      bool     `json:"on_top" toml:"on_top"`
	Notify     []string `json:"notify" toml:"notify"`
	Sound      bool     `json:"sound" toml:"sound"`
	QuietHours string   `json:"quiet_hours" toml:"quiet_hours"`
	KeepAwake  bool     `json:"keep_awake" toml:"keep_awake"`
	Hotkey     string   `json:"hotkey" toml:"hotkey"`
	Language   string   `json:"language" toml:"language"`

	// List has no effect. Earlier versions stored it.
	List bool `json:"list,omitempty" toml:"-"`
	// Folded is set while the window shows the deck alone.
	Folded bool `json:"folded,omitempty" toml:"-"`
	// ByProject groups the window's sessions by their folders, and not by urgency.
	ByProject bool `json:"by_project,omitempty" toml:"-"`
	// Size is the width and height that the window was given, before any scaling.
	Size         *Point    `json:"window_size,omitempty" toml:"-"`
	Position     *Point    `json:"position,omitempty" toml:"-"`
	PausedUntil  time.Time `json:"paused_until,omitzero" toml:"-"`
	StartAtLogin bool      `json:"start_at_login,omitempty" toml:"-"`
	// Welcomed is set once the window has shown its welcome.
	Welcomed bool `json:"welcomed,omitempty" toml:"-"`
	// SystemLanguage is the system's locale, such as "zh-CN", if it names one.
	SystemLanguage string `json:"system_language,omitempty" toml:"-"`
	// Overridden names the config's keys that a choice from the menu now overrides.
	Overridden []string `json:"overridden,omitempty" toml:"-"`
}

// Point is a place on the desktop, in pixels.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Default returns the preferences of a person who has stated none.
func Default() Prefs {
	return Prefs{
		Scale:      3,
		Color:      "white",
		Notify:     Kinds(),
		QuietHours: Off,
		Hotkey:     defaultHotkey(),
		Language:   Auto,
	}
}

// defaultHotkey differs on macOS, where Ctrl+Alt+J moves a window for everyone who has Rectangle.
func defaultHotkey() string {
	if runtime.GOOS == "darwin" {
		return "ctrl+alt+super+j"
	}
	return "ctrl+alt+j"
}

// Check returns the first key with a bad value, and what is wrong with it.
func (p Prefs) Check() (key string, err error) {
	checks := []struct {
		key string
		err error
	}{
		{key: "scale", err: inRange(p.Scale, MinScale, MaxScale)},
		{key: "color", err: oneOf(Colors(), p.Color)},
		{key: "notify", err: oneOf(Kinds(), p.Notify...)},
		{key: "quiet_hours", err: parses(parseHours, p.QuietHours)},
		{key: "hotkey", err: parses(ParseChord, p.Hotkey)},
		{key: "language", err: oneOf(Languages(), p.Language)},
	}
	for _, check := range checks {
		if check.err != nil {
			return check.key, check.err
		}
	}
	return "", nil
}

func inRange(n, least, most int) error {
	if n < least || n > most {
		return message.New("out_of_range", "{value} is out of range; use {least} to {most}", n, least, most)
	}
	return nil
}

func parses[T any](parse func(string) (T, error), text string) error {
	_, err := parse(text)
	return err
}

func oneOf(known []string, values ...string) error {
	for _, v := range values {
		if !slices.Contains(known, v) {
			return message.New("unknown_value", "{value:q} is not known; use {known}", v, strings.Join(known, ", "))
		}
	}
	return nil
}
