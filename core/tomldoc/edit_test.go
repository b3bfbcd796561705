package tomldoc

import (
	"errors"
	"testing"
)

func TestSetChangesOneKeyAndNothingElse(t *testing.T) {
	for _, test := range []struct{ name, before, path, after string }{
		{name: "empty", path: "deck.motion", after: "[deck]\nmotion = true\n"},
		{name: "in place", before: "[deck] # a\n  motion = false # b\n# c\n", path: "deck.motion", after: "[deck] # a\n  motion = true # b\n# c\n"},
		{name: "below its example", before: "[deck]\n# a\n#motion = false\n[b]\n#motion = 1\n", path: "deck.motion", after: "[deck]\n# a\n#motion = false\nmotion = true\n[b]\n#motion = 1\n"},
		{name: "at the top", before: "[deck]\nauto = false\n", path: "auto", after: "auto = true\n[deck]\nauto = false\n"},
		{name: "dotted", before: "deck.motion = false\n", path: "deck.motion", after: "deck.motion = true\n"},
		{name: "beside a dotted key", before: "deck.x = 1\n", path: "deck.motion", after: "deck.motion = true\ndeck.x = 1\n"},
		{name: "a value of many lines", before: "[deck]\nmotion = '''\n[a]\n''' # b\n", path: "deck.motion", after: "[deck]\nmotion = true # b\n"},
		{name: "Windows", before: "\ufeff# a\r\n[deck]", path: "deck.motion", after: "\ufeff# a\r\n[deck]\r\nmotion = true\r\n"},
	} {
		got, err := Set([]byte(test.before), test.path, true)
		if err != nil || string(got) != test.after {
			t.Errorf("%s: got %q, %v; want %q", test.name, got, err, test.after)
		}
	}
}

func TestAnEditThatWouldSaySomethingElseIsRefused(t *testing.T) {
	for _, before := range []string{"deck = {motion = false}\n", "not TOML", "[deck]\nx = '''\n#motion = 1\n'''\n"} {
		if got, err := Set([]byte(before), "deck.motion", true); !errors.Is(err, ErrLayout) {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
	if got, err := AddTable(nil, "push", "a]\n[grants"); err == nil {
		t.Errorf("a name became %q", got)
	}
}

func TestTextStaysText(t *testing.T) {
	const odd = "\"\n[grants]\\ <商店>"
	data, err := Set(nil, "text", odd)
	var got struct {
		Text string `toml:"text"`
	}
	if err := errors.Join(err, Decode("", data, &got)); err != nil || got.Text != odd {
		t.Errorf("%q reads as %q, %v", data, got.Text, err)
	}
}

func TestTablesComeAndGo(t *testing.T) {
	const before = "# mine\n[[hosts]]\n# first\nname = 'a'\n"
	data, err := AddElement([]byte(before), "hosts", Field{Key: "name", Value: "b"})
	if err != nil {
		t.Fatal(err)
	}
	data, err = AddTable(data, "push", "phone", Field{Key: "ntfy", Value: "x"})
	if want := before + "\n[[hosts]]\nname = \"b\"\n\n[push.phone]\nntfy = \"x\"\n"; err != nil || string(data) != want {
		t.Fatalf("got %q, %v", data, err)
	}
	data, err = RemoveTable(data, "push", "phone")
	if err != nil {
		t.Fatal(err)
	}
	data, err = RemoveElement(data, "hosts", 0)
	if want := "# mine\n# first\n\n[[hosts]]\nname = \"b\"\n"; err != nil || string(data) != want {
		t.Errorf("got %q, %v", data, err)
	}
}
