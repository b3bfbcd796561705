// Package prefs holds what the person prefers of the desktop, and settles it
// between the config file and the menu: for each key, the later change wins.
package prefs

import (
	"fmt"
	"slices"
	"strings"
	"time"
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

	// List is set while the window's list of sessions is folded out.
	List         bool      `json:"list,omitempty" toml:"-"`
	Position     *Point    `json:"position,omitempty" toml:"-"`
	PausedUntil  time.Time `json:"paused_until,omitzero" toml:"-"`
	StartAtLogin bool      `json:"start_at_login,omitempty" toml:"-"`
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
	return Prefs{Scale: 3, Color: "white", Notify: Kinds(), QuietHours: Off, Hotkey: "ctrl+alt+j"}
}

// Check returns the first key with a bad value, and what is wrong with it.
func (p Prefs) Check() (key string, err error) {
	if p.Scale < MinScale || p.Scale > MaxScale {
		return "scale", fmt.Errorf("%d is out of range; use %d to %d", p.Scale, MinScale, MaxScale)
	}
	if err := oneOf(Colors(), p.Color); err != nil {
		return "color", err
	}
	if err := oneOf(Kinds(), p.Notify...); err != nil {
		return "notify", err
	}
	if _, _, err := parseHours(p.QuietHours); err != nil {
		return "quiet_hours", err
	}
	if _, err := ParseChord(p.Hotkey); err != nil {
		return "hotkey", err
	}
	return "", nil
}

func oneOf(known []string, values ...string) error {
	for _, v := range values {
		if !slices.Contains(known, v) {
			return fmt.Errorf("%q is not known; use %s", v, strings.Join(known, ", "))
		}
	}
	return nil
}

// Silent reports whether now, by its own zone, is within a pause or the quiet hours.
func (p Prefs) Silent(now time.Time) bool {
	from, to, _ := parseHours(p.QuietHours) // checked when it was set
	quiet := (minuteOf(now)-from+day)%day < (to-from+day)%day
	return quiet || now.Before(p.PausedUntil)
}

const day = 24 * 60

func minuteOf(t time.Time) int { return t.Hour()*60 + t.Minute() }

// parseHours reads a span such as "22:00-08:00" as minutes of the day. Off is an empty span.
func parseHours(text string) (from, to int, err error) {
	if text == Off || text == "" {
		return 0, 0, nil
	}
	first, last, _ := strings.Cut(text, "-")
	start, startErr := time.Parse("15:04", strings.TrimSpace(first))
	end, endErr := time.Parse("15:04", strings.TrimSpace(last))
	if startErr != nil || endErr != nil || start.Equal(end) {
		return 0, 0, fmt.Errorf(`%q is not a part of the day; write it as in "22:00-08:00", or %q`, text, Off)
	}
	return minuteOf(start), minuteOf(end), nil
}

// Tomorrow is the length of a pause that lasts until the next morning.
const Tomorrow = "tomorrow"

// PauseEnd returns when a pause of that length ends: [Tomorrow], or as in "15m".
// Tomorrow begins at six, so that a pause neither ends at midnight nor, begun after it, takes a whole day.
func PauseEnd(length string, now time.Time) (time.Time, error) {
	if length != Tomorrow {
		d, err := time.ParseDuration(length)
		return now.Add(d), err
	}
	morning := time.Date(now.Year(), now.Month(), now.Day(), 6, 0, 0, 0, now.Location())
	if !morning.After(now) {
		morning = morning.AddDate(0, 0, 1)
	}
	return morning, nil
}
