package prefs

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"
)

func at(day, hour, minute int) time.Time {
	return time.Date(2026, 3, day, hour, minute, 0, 0, time.UTC)
}

func TestQuietHoursAndAPauseEachSilence(t *testing.T) {
	night, lunch, paused := Default(), Default(), Default()
	night.QuietHours, lunch.QuietHours = "22:00-8:00", "12:00 - 13:00"
	paused.PausedUntil = at(1, 10, 0)
	for i, c := range []struct {
		p    Prefs
		now  time.Time
		want bool
	}{
		{Default(), at(1, 0, 0), true},
		{night, at(1, 21, 59), true}, {night, at(1, 22, 0), false}, {night, at(2, 7, 59), false}, {night, at(2, 8, 0), true},
		{lunch, at(1, 11, 59), true}, {lunch, at(1, 12, 30), false}, {lunch, at(1, 13, 0), true},
		{paused, at(1, 9, 59), false}, {paused, at(1, 10, 0), true},
	} {
		if got := !c.p.Silent(c.now); got != c.want {
			t.Errorf("case %d: notifies is %v at %v", i, got, c.now)
		}
	}
}

func TestTomorrowIsTheNextMorning(t *testing.T) {
	for now, want := range map[time.Time]time.Time{at(1, 23, 50): at(2, 6, 0), at(2, 0, 30): at(2, 6, 0), at(2, 6, 0): at(3, 6, 0)} {
		if got := NextMorning(now); !got.Equal(want) {
			t.Errorf("at %v: %v; want %v", now, got, want)
		}
	}
}

func TestTheLaterChangeWins(t *testing.T) {
	file, c := Default(), Choices(nil)
	for key, value := range map[string]string{"scale": "5", "color": `"amber"`, "list": "true", "sound": "false"} {
		var err error
		if c, err = c.Choose(file, key, json.RawMessage(value)); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(step string, scale int, color string, overridden ...string) {
		t.Helper()
		c = c.Standing(file)
		if p, err := c.Apply(file); err != nil || p.Scale != scale || p.Color != color || !p.List || !slices.Equal(p.Overridden, overridden) {
			t.Errorf("%s: got %+v, %v", step, p, err)
		}
	}
	expect("chosen", 5, "amber", "color", "scale")
	file.Scale = 2
	expect("the file changes one key", 2, "amber", "color")
	file.Scale = 3
	expect("and changes it back", 3, "amber", "color")
	c = c.Reset()
	expect("reset", 3, "white")
}

func TestABadChoiceNamesItsCause(t *testing.T) {
	for _, c := range [][3]string{
		{"scale", "7", "use 2 to 6"}, {"color", `"pink"`, "use white"}, {"notify", `["all"]`, `"all" is not known`},
		{"quiet_hours", `"night"`, "22:00-08:00"}, {"size", "3", "unknown field"}, {"scale", "{", "not a preference"},
		{"hotkey", `"shift+j"`, "type with"}, {"hotkey", `"hyper+j"`, "not a modifier"}, {"hotkey", `"ctrl+f13"`, "not a key"},
	} {
		if kept, err := Choices(nil).Choose(Default(), c[0], json.RawMessage(c[1])); err == nil || !strings.Contains(err.Error(), c[2]) || len(kept) > 0 {
			t.Errorf("%s = %s: %v, and kept %v", c[0], c[1], err, kept)
		}
	}
}

func TestChordsReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]Chord{
		"Ctrl + Alt + J": {Ctrl: true, Alt: true, Char: 'j'}, "cmd+shift+space": {Super: true, Shift: true, Char: ' '},
		"F9": {F: 9}, "alt+f": {Alt: true, Char: 'f'}, Off: {},
	} {
		if got, err := ParseChord(text); err != nil || got != want {
			t.Errorf("%s: %+v, %v", text, got, err)
		}
	}
}
