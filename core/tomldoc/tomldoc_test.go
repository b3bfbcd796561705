package tomldoc

import (
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"agentdeck/core/session"
)

type sample struct {
	Deck struct {
		Motion bool          `toml:"motion"`
		State  session.State `toml:"state"`
		Names  []string      `toml:"names"`
	} `toml:"deck"`
}

func TestErrorsLeadToTheMistake(t *testing.T) {
	for doc, want := range map[string]string{
		"[deck]\n\nmoton = true":       `a.toml:3: unknown key "deck.moton"; did you mean "deck.motion"?`,
		"motion = true":                `a.toml:1: unknown key "motion"; did you mean "deck.motion"?`,
		"[dek]\nmotion = true":         `a.toml:1: unknown key "dek"; did you mean "deck"?`,
		"[deck]\nmotion = 'no'":        `a.toml:2: deck.motion: want true or false, without quotes, not this string`,
		"[deck]\nnames = 'x'":          `a.toml:2: deck.names: want a list in [brackets], not this string`,
		"[deck]\nstate = 'sleeping'":   `a.toml:2: deck.state: "sleeping" is not a state`,
		"[deck]\nmotion = yes":         `a.toml:2: motion: `,
		"a = “x”":                      `a.toml:1: a: use straight quotes`,
		`a = "C:\Users"`:               `a.toml:1: a: put text with backslashes in 'single quotes'`,
		"[deck]\nmotion\u00a0= true":   `a.toml:2: replace the '\u00a0' with ' '`,
		"[deck]\nnames = ['a'，'b']":    `a.toml:2: names: replace the '，' with ','`,
		"[deck]\nnames = ['\xd6\xd0']": `a.toml:2: names: save the file as UTF-8`,
		`a = "C:\work"`:                `a.toml:1: a: put text with backslashes in 'single quotes'`,
		"[deck]\nnames = [\n'a',\n2]":  `a.toml:4: deck.names: want text in quotes, not this integer`,
		"deck = {motion = 1}":          `a.toml:1: deck: want true or false, without quotes, not this integer`,
		"deck = 1":                     `a.toml:1: deck: want a table, not this integer`,
		"[deck.names]":                 `a.toml:1: deck.names: want a list in [brackets], not this table`,
		"[deck]\nstate = 'hex'":        `a.toml:2: deck.state: "hex" is not a state`,
		"[deck\n":                      `a.toml:1: `,
	} {
		if err := Decode("a.toml", []byte(doc), new(sample)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", doc, err, want)
		}
	}
}

func TestNoSuggestionForAStranger(t *testing.T) {
	err := Decode("a.toml", []byte("wallpaper = 1"), new(sample))
	if want := `a.toml:1: unknown key "wallpaper"`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestReadsAsWindowsSavesIt(t *testing.T) {
	const doc = "[deck]\r\nmotion = true\r\nnames = ['''a\r\nb''']\r\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(doc, ""), "\x00") + "\x00"
	for _, data := range []string{doc, "\ufeff" + doc, utf16, strings.ReplaceAll(doc, "\n", "")} {
		var s sample
		if err := Decode("a.toml", []byte(data), &s); err != nil || !s.Deck.Motion || s.Deck.Names[0] != "a\nb" {
			t.Errorf("%q: got %#v, %v", data, s.Deck, err)
		}
		if err := Blame("a.toml", []byte(data), "deck.names", io.EOF); !strings.HasPrefix(err.Error(), "a.toml:3: ") {
			t.Errorf("%q: blamed %v", data, err)
		}
	}
}

// port reads itself from text, so nothing else may fill it.
type port struct{ Number int }

func (p *port) UnmarshalText(text []byte) (err error) {
	p.Number, err = strconv.Atoi(string(text))
	return err
}

func TestNothingGetsPastATypesOwnParser(t *testing.T) {
	type hook struct {
		Port port             `toml:"port"`
		All  []*regexp.Regexp `toml:"all"`
	}
	type doc struct {
		sample
		Port  port            `toml:"port"`
		Hooks []hook          `toml:"hooks"`
		Named map[string]hook `toml:"named"`
	}
	for text, want := range map[string]string{
		"port = {}":                        "a.toml:1: port: want a single value, not this table",
		"PORT = {}":                        "a.toml:1: PORT: want a single value, not this table",
		"port = {Number = 5}":              "a.toml:1: port: want a single value, not this table",
		"\nport.number = 5":                "a.toml:2: port: want a single value, not this table",
		"\n[port]\n":                       "a.toml:2: port: want a single value, not this table",
		"port = []":                        "a.toml:1: port: ",
		"[[hooks]]\n[[hooks]]\nall = [{}]": "a.toml:3: hooks.all: want a single value, not this table",
		"[[hooks]]\n[[hooks.all]]":         "a.toml:2: hooks.all: want a single value, not this table",
		"[hooks.port]":                     "a.toml:1: hooks",
		"[named.x]\nport = {}":             "a.toml:2: named.x.port: want a single value, not this table",
		"[deck]\nstate = {}":               "a.toml:2: deck.state: ",
		"[deck]\nstate = 99":               `a.toml:2: deck.state: "99" is not a state`,
		"[deck]\nmotion = {}":              "a.toml:2: deck.motion: ",
		"[deck.motion]":                    "a.toml:1: deck.motion: ",
		"[deck.names]":                     "a.toml:1: deck.names: ",
	} {
		if err := Decode("a.toml", []byte(text), new(doc)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}
